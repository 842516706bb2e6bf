import type { ComponentChildren } from "preact";
import type { Span } from "./search";

export interface Mark extends Span {
  /** The class of the highlight: complaints, praise, requests, match or left-out. */
  kind: string;
}

interface Props {
  text: string;
  /** The first layer's marks hold the second's, and so on. */
  layers: readonly (readonly Mark[])[];
  /** The part to show, if not the whole. */
  part?: Span | undefined;
}

/** A text with highlights. It only ever enters the page as text nodes. */
export function Marked({ text, layers, part }: Props) {
  const characters = [...text];
  const ordered = layers.map((marks) => [...marks].sort((a, b) => a.start - b.start));

  function pieces(depth: number, from: number, to: number): ComponentChildren {
    const marks = ordered[depth];
    if (!marks) return characters.slice(from, to).join("");
    const parts: ComponentChildren[] = [];
    let at = from;
    for (const mark of marks) {
      const [start, end] = [Math.max(at, mark.start), Math.min(to, mark.end)];
      if (start >= end) continue;
      parts.push(
        pieces(depth + 1, at, start),
        <mark class={mark.kind}>{pieces(depth + 1, start, end)}</mark>,
      );
      at = end;
    }
    return [...parts, pieces(depth + 1, at, to)];
  }

  const { start, end } = part ?? { start: 0, end: characters.length };
  return (
    <>
      {start > 0 && "… "}
      {pieces(0, start, end)}
      {end < characters.length && " …"}
    </>
  );
}
