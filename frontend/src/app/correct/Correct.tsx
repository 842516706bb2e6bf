import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "../keys";
import { NameDialog } from "../parts/dialogs";
import { KeyedButton } from "../parts/fields";
import { useWorkspace } from "../workspace";
import { AddProblem } from "./AddProblem";
import { NodeHead } from "./NodeHead";
import { QuotePane } from "./QuotePane";
import { TreeView, UNPLACED } from "./TreeView";

/** The themes and problems, beside the quotes of the one that is chosen. */
export function Correct() {
  const { address, entries, edit } = useWorkspace();
  const [adding, setAdding] = useState<"problem" | "theme" | null>(null);
  const pane = useRef<HTMLElement>(null);
  const wanted = address.choices.node ?? "";
  const largest = [...entries.values()]
    .filter(({ kind, ignored, general }) => kind === "problem" && !ignored && !general)
    .sort((a, b) => b.reviews - a.reviews)[0];
  const entry = wanted === UNPLACED ? undefined : (entries.get(wanted) ?? largest);
  const chosen = entry?.id ?? UNPLACED;
  const choose = (node: string) => address.amend({ node });
  // An edit may make another problem the largest, and the choice must not follow it.
  useLayoutEffect(() => {
    if (!wanted) choose(chosen);
  }, [wanted]);
  const close = () => setAdding(null);
  useKeys({ n: () => setAdding("problem"), w: () => setAdding("theme") });

  async function addTheme(name: string) {
    const saved = await edit({ op: "addtheme", name });
    if (saved?.created[0]) choose(saved.created[0]);
    return saved;
  }
  return (
    <div class="editor">
      <section class="card tree-card" aria-label="Themes and problems">
        <div class="actions">
          <KeyedButton shortcut="N" onClick={() => setAdding("problem")}>
            New problem
          </KeyedButton>
          <KeyedButton shortcut="W" onClick={() => setAdding("theme")}>
            New theme
          </KeyedButton>
        </div>
        <TreeView
          chosen={chosen}
          onChoose={choose}
          onEnter={() => pane.current?.querySelector<HTMLElement>("[data-cursor] input")?.focus()}
        />
      </section>
      <section class="card" ref={pane} aria-labelledby="node-name">
        <NodeHead entry={entry} onChoose={choose} />
        <QuotePane key={chosen} entry={entry} />
      </section>
      {adding === "problem" && (
        <AddProblem theme={(entry?.theme ?? entry)?.id} onAdded={choose} onClose={close} />
      )}
      {adding === "theme" && (
        <NameDialog title="New theme" action="Add" onSubmit={addTheme} onClose={close} />
      )}
    </div>
  );
}
