import { useState } from "preact/hooks";
import { Note } from "../../ui/layout";
import { capitalised, counted, joined, number, percent } from "../../ui/wording";
import { useKeys } from "../keys";
import { NameDialog } from "../parts/dialogs";
import { KeyedButton } from "../parts/fields";
import { type Entry, OTHER, useWorkspace } from "../workspace";
import { CheckDialog, Estimate } from "./CheckDialog";
import { MergeInto, MoveToTheme } from "./pickers";

interface Props {
  /** Undefined for the complaints that have no problem. */
  entry: Entry | undefined;
  onChoose(id: string): void;
}

/** The chosen theme or problem, its count, and all that can be done to it. */
export function NodeHead({ entry, onChoose }: Props) {
  const { tree } = useWorkspace();
  const reviews = entry?.reviews ?? tree.unplaced;
  const facts = [
    entry
      ? entry.kind === "request"
        ? "ask for it"
        : "complain"
      : "have one that is in no problem",
    entry?.praise && `${number(entry.praise)} praise it`,
    tree.news && entry?.added && `${number(entry.added)} came with the latest files`,
  ];
  return (
    <header class="node-head">
      <Note>{entry && joined([capitalised(entry.kind), entry.theme?.name], " in ")}</Note>
      <h1 id="node-name" dir="auto">
        {entry?.name ?? "Unsorted complaints"}
      </h1>
      <p id="node-count" class="muted">
        {entry?.ignored ? (
          "Ignored: it is left out of the overview and of everything that you export."
        ) : (
          <>
            <b>{number(reviews)}</b> of {counted(tree.reviews, "review")} (
            {percent(reviews / (tree.reviews || 1))}) {joined(facts, " · ")}
          </>
        )}
      </p>
      {entry?.definition && <p dir="auto">{entry.definition}</p>}
      {entry?.checked && <Estimate checked={entry.checked} />}
      {entry && entry.id !== OTHER ? (
        <Actions entry={entry} onChoose={onChoose} />
      ) : (
        <Note>Tick the quotes that belong together, and move them to a problem or a new one.</Note>
      )}
    </header>
  );
}

function Actions({ entry, onChoose }: Props & { entry: Entry }) {
  const { edit, saving } = useWorkspace();
  const [dialog, setDialog] = useState<"rename" | "merge" | "move" | "check" | null>(null);
  const { id, kind, ignored, suggested } = entry;
  const isTheme = kind === "theme";
  const close = () => setDialog(null);
  const offered: [key: string, label: string, shown: boolean, act: () => unknown][] = [
    ["K", "Keep", suggested && !ignored, () => saving || edit({ op: "accept", ids: [id] })],
    ["R", "Rename", true, () => setDialog("rename")],
    ["M", "Merge…", !ignored, () => setDialog("merge")],
    ["S", "Split", !isTheme && !ignored, () => saving || edit({ op: "split", id })],
    ["T", "Change theme…", !isTheme && !ignored, () => setDialog("move")],
    [
      "I",
      ignored ? "Count it again" : "Ignore",
      true,
      () => saving || edit({ op: "ignore", id, ignored: !ignored }),
    ],
    ["C", "Check the count", kind === "problem" && !ignored, () => setDialog("check")],
  ];
  const actions = offered.filter(([, , shown]) => shown);
  useKeys(Object.fromEntries(actions.map(([key, , , act]) => [key.toLowerCase(), act])));
  return (
    <>
      {suggested && !ignored && (
        <p class="callout">This is new in the latest files. Keep it, merge it or ignore it.</p>
      )}
      <div class="actions">
        {actions.map(([key, label, , act]) => (
          <KeyedButton
            key={key}
            shortcut={key}
            look={key === "K" ? "small primary" : "small"}
            onClick={act}
          >
            {label}
          </KeyedButton>
        ))}
      </div>
      {dialog === "rename" && (
        <NameDialog
          title={`Rename the ${kind}`}
          action="Rename"
          name={entry.name}
          onSubmit={(name) => edit({ op: "rename", id, name })}
          onClose={close}
        />
      )}
      {dialog === "merge" && <MergeInto entry={entry} onMerged={onChoose} onClose={close} />}
      {dialog === "move" && <MoveToTheme entry={entry} onClose={close} />}
      {dialog === "check" && <CheckDialog entry={entry} onClose={close} />}
    </>
  );
}
