import type { ComponentChildren, Ref } from "preact";

interface Parent {
  children?: ComponentChildren;
}

interface CardProps extends Parent {
  title: string;
  /** The id of the card's body. */
  id?: string;
  hint?: ComponentChildren;
  controls?: ComponentChildren;
  ref?: Ref<HTMLElement>;
}

export function Card({ title, id, hint, controls, ref, children }: CardProps) {
  return (
    <section class="card" ref={ref}>
      <div class="card-head">
        <div>
          <h2>{title}</h2>
          {hint && <p class="muted small">{hint}</p>}
        </div>
        {controls && <div class="controls">{controls}</div>}
      </div>
      <div id={id}>{children}</div>
    </section>
  );
}

export const Note = ({ children }: Parent) => <p class="muted small">{children}</p>;

/** What stands in place of a list or chart that has nothing to show. */
export const Empty = ({ children }: Parent) => <p class="empty">{children}</p>;

export function Badge({ tone, children }: Parent & { tone?: "negative" | "positive" }) {
  return <span class={`badge ${tone ?? ""}`}>{children}</span>;
}

interface TableProps {
  head: readonly string[];
  /** `cells` are `td` elements. */
  rows: readonly { name: string; cells: ComponentChildren }[];
}

/** It scrolls sideways where it must, and keeps its rows' names in sight. */
export function Table({ head, rows }: TableProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, cells }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {cells}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
