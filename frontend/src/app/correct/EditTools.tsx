// Undo, redo, the history and the list of keys, which every screen of a project has.

import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Badge, Empty } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { moment } from "../format";
import { useKeys } from "../keys";
import { useLoad } from "../loading";
import { Modal } from "../parts/dialogs";
import { Loaded } from "../parts/states";
import { useWorkspace } from "../workspace";

const KEYS: Record<string, [keys: string, action: string][]> = {
  "Themes and problems": [
    ["↑ ↓", "Choose one"],
    ["Enter", "Go to its quotes"],
    ["/", "Find one by name"],
    ["R", "Rename"],
    ["M", "Merge into another"],
    ["S", "Split"],
    ["T", "Move to another theme"],
    ["I", "Ignore, or count again"],
    ["K", "Keep a new one"],
    ["C", "Check the count"],
    ["N W", "New problem, new theme"],
  ],
  Quotes: [
    ["↑ ↓", "Go through them"],
    ["Space", "Tick one"],
    ["Shift+↓", "Tick several"],
    ["A", "Tick all that are shown"],
    ["Enter", "Read the whole review"],
    ["V", "Move to a problem"],
    ["X", "Reject from its problem"],
    ["1 2 3", "Complaint, neutral, praise"],
    ["←", "Back to the problems"],
  ],
  Anywhere: [
    ["Ctrl+Z", "Undo"],
    ["Ctrl+Shift+Z", "Redo"],
    ["H", "History"],
    ["?", "This list"],
  ],
  "Suggestions and checks": [
    ["Y N", "Yes, no"],
    ["S", "Skip"],
    ["1 2 3", "Untick a suggested quote"],
  ],
};

function KeyList() {
  return (
    <div class="key-list">
      {Object.entries(KEYS).map(([title, lines]) => (
        <section key={title}>
          <h3>{title}</h3>
          {lines.map(([keys, action]) => (
            <p key={action} class="spread">
              <span>{action}</span>
              <span>
                {keys.split(" ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </span>
            </p>
          ))}
        </section>
      ))}
    </div>
  );
}

function History() {
  const { client, tree, undo, redo, saving } = useWorkspace();
  const load = useLoad(client.history, [tree.revision]);
  async function repeat(step: () => Promise<unknown>, times: number) {
    for (let done = 0; done < times; done++) if (!(await step())) return;
  }
  return (
    <Loaded load={load} words="Fetching the history…">
      {(steps) => {
        const undone = steps.filter((step) => step.undone).length;
        if (!steps.length)
          return <Empty>No edits yet. Each one that you make is listed here.</Empty>;
        return (
          <Paged items={steps} first={50}>
            {(step, index) => (
              <div class="row spread">
                <div>
                  <span class={step.undone ? "muted" : ""} dir="auto">
                    {step.words}
                  </span>{" "}
                  {step.undone && <Badge>undone</Badge>}
                  <p class="muted small">{moment(step.time)}</p>
                </div>
                <Button
                  class="button small quiet"
                  aria-disabled={saving || load.waiting}
                  onClick={() => {
                    if (saving || load.waiting) return;
                    if (step.undone) repeat(redo, undone - index);
                    else repeat(undo, index - undone + 1);
                  }}
                >
                  {step.undone ? "Redo to here" : "Undo to here"}
                </Button>
              </div>
            )}
          </Paged>
        );
      }}
    </Loaded>
  );
}

export function EditTools() {
  const { tree, saving, undo, redo } = useWorkspace();
  const [dialog, setDialog] = useState<"history" | "keys" | null>(null);
  const close = () => setDialog(null);
  useKeys({
    "Ctrl+z": (saving || Boolean(tree.undo)) && undo,
    "Ctrl+Shift+z": Boolean(tree.redo) && redo,
    "Ctrl+y": Boolean(tree.redo) && redo,
    h: () => setDialog("history"),
    "?": () => setDialog("keys"),
  });
  return (
    <div class="edit-tools">
      <small id="saved">{saving ? "Saving…" : "All saved"}</small>
      <Button
        class="button small quiet"
        disabled={!tree.undo}
        title={tree.undo ?? ""}
        onClick={undo}
      >
        Undo
      </Button>
      <Button
        class="button small quiet"
        disabled={!tree.redo}
        title={tree.redo ?? ""}
        onClick={redo}
      >
        Redo
      </Button>
      <Button class="button small quiet" onClick={() => setDialog("history")}>
        History
      </Button>
      <Button class="button small quiet keyboard-only" onClick={() => setDialog("keys")}>
        Keys
      </Button>
      {dialog && (
        <Modal id={dialog} title={dialog === "keys" ? "Keys" : "History"} onClose={close}>
          {dialog === "keys" ? <KeyList /> : <History />}
        </Modal>
      )}
    </div>
  );
}
