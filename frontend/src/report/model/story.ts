import { capitalised, fixed, joined } from "../../ui/wording";
import type { Subject } from "./data";
import type { Selection } from "./selection";

/** What the whole file says of a subject: its effect, its latest change, and who has it most. */
export function story({ data, filtered }: Selection, subject: Subject): string {
  const change = data.changes.find((line) => line.subject === subject.index);
  const group = data.differences.find((line) => line.subject === subject.index && line.more);
  const onNps = subject.npsEffect;
  const nps = onNps
    ? `, and their NPS is ${fixed(Math.abs(onNps), 0)} ${onNps < 0 ? "lower" : "higher"}`
    : "";
  const opening = { appeared: "It is ", rose: "It ", fell: "It " }[change?.kind ?? ""] ?? "";
  const told = joined(
    [
      subject.effectWords && `Those who complain rate ${subject.effectWords}${nps}.`,
      change && `${capitalised(opening + change.words)}.`,
      group && `It stands out for ${group.group}: ${group.words}.`,
    ],
    " ",
  );
  return told && filtered ? `Across all reviews: ${told}` : told;
}
