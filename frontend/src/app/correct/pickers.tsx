// Dialogs in which a theme or a problem is chosen by typing part of its name.

import { useLayoutEffect, useState } from "preact/hooks";
import { Empty, Note } from "../../ui/layout";
import { folded, searchTerms } from "../../ui/search";
import { counted, joined } from "../../ui/wording";
import type { Quote, Tree } from "../api/types";
import { press } from "../keys";
import { Modal } from "../parts/dialogs";
import { findingsOf } from "../parts/quotes";
import { type Entry, OTHER, useWorkspace } from "../workspace";

type Saving = Promise<Tree | undefined>;

interface Closable {
  onClose(): void;
}

interface PickerProps extends Closable {
  title: string;
  hint: string;
  offered(entry: Entry): boolean;
  /** The theme whose problems come first. */
  near?: string | null | undefined;
  onPick(id: string): Saving;
  /** Makes one with the name that was typed. */
  create?: { noun: string; make(name: string): Saving };
}

function Picker({ title, hint, offered, near, onPick, create, onClose }: PickerProps) {
  const { entries } = useWorkspace();
  const [typed, setTyped] = useState("");
  const [place, setPlace] = useState(0);
  const [busy, setBusy] = useState(false);
  const [name, terms] = [typed.trim(), searchTerms(typed)];
  const holds = (text: string) => terms.every((term) => folded(text).includes(term));
  const rank = (entry: Entry) =>
    4 * Number(folded(entry.name).includes(folded(name))) +
    2 * Number(holds(entry.name)) +
    Number(entry.theme?.id === near);
  const found = [...entries.values()]
    .filter((entry) => !entry.ignored && entry.id !== OTHER && offered(entry))
    .filter((entry) => holds(`${entry.name} ${entry.theme?.name ?? ""}`))
    .sort((a, b) => rank(b) - rank(a));
  const options = found.map((entry) => ({
    label: entry.name,
    note: joined([entry.theme?.name, counted(entry.reviews, "review")], " · "),
    save: () => onPick(entry.id),
  }));
  if (create && name && !found.some((entry) => folded(entry.name) === folded(name)))
    options.push({
      label: `New ${create.noun}: “${name}”`,
      note: "",
      save: () => create.make(name),
    });

  useLayoutEffect(() => {
    document.getElementById(`option-${place}`)?.scrollIntoView({ block: "nearest" });
  }, [place]);
  async function pick(index: number) {
    if (busy || !options[index]) return;
    setBusy(true);
    if (await options[index].save()) onClose();
    else setBusy(false);
  }
  const keys = {
    ArrowDown: () => setPlace(Math.min(options.length - 1, place + 1)),
    ArrowUp: () => setPlace(Math.max(0, place - 1)),
    Enter: () => pick(place),
  };
  return (
    <Modal id="picker" title={title} onClose={onClose}>
      <Note>{hint}</Note>
      <input
        type="text"
        role="combobox"
        autocomplete="off"
        aria-label="Name"
        aria-expanded
        aria-controls="options"
        aria-activedescendant={`option-${place}`}
        placeholder={
          create ? `Type to find one, or to name a new ${create.noun}` : "Type to find one"
        }
        value={typed}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setPlace(0);
        }}
        onKeyDown={(event) => press(keys, event)}
      />
      {!options.length && <Empty>{name ? "No name has these words." : "There is none yet."}</Empty>}
      <div id="options" role="listbox" aria-label="Names" aria-busy={busy}>
        {options.map(({ label, note }, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the field above takes the keys
          <div
            id={`option-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === place}
            onClick={() => pick(index)}
          >
            <span dir="auto">{label}</span> <small>{note}</small>
          </div>
        ))}
      </div>
    </Modal>
  );
}

export function MergeInto({
  entry,
  onMerged,
  onClose,
}: Closable & { entry: Entry; onMerged?(id: string): void }) {
  const { edit } = useWorkspace();
  async function merge(id: string) {
    const saved = await edit({ op: "merge", ids: [id, entry.id] });
    if (saved) onMerged?.(id);
    return saved;
  }
  return (
    <Picker
      title={`Merge “${entry.name}” into…`}
      hint="The one that you choose keeps its name, and counts the reviews of both."
      offered={({ id, kind }) => kind === entry.kind && id !== entry.id}
      near={entry.theme?.id}
      onPick={merge}
      onClose={onClose}
    />
  );
}

export function MoveToTheme({ entry, onClose }: Closable & { entry: Entry }) {
  const { edit } = useWorkspace();
  const move = (theme: string) => edit({ op: "move", id: entry.id, theme });
  async function make(name: string) {
    const theme = (await edit({ op: "addtheme", name }))?.created[0];
    return theme ? move(theme) : undefined;
  }
  return (
    <Picker
      title={`Move “${entry.name}” to…`}
      hint="Its quotes go with it."
      offered={({ id, kind }) => kind === "theme" && id !== entry.theme?.id}
      onPick={move}
      create={{ noun: "theme", make }}
      onClose={onClose}
    />
  );
}

export function MoveQuotes({
  quotes,
  onMoved,
  onClose,
}: Closable & { quotes: readonly Quote[]; onMoved?(): void }) {
  const { edit } = useWorkspace();
  const findings = findingsOf(quotes);
  async function told(saving: Saving) {
    const saved = await saving;
    if (saved) onMoved?.();
    return saved;
  }
  return (
    <Picker
      title={`Move ${counted(quotes.length, "quote")} to…`}
      hint="What you move stays there, and quotes much like it may follow."
      offered={({ id, kind }) => kind !== "theme" && quotes.some(({ problem }) => problem !== id)}
      near={quotes[0]?.theme}
      onPick={(problem) => told(edit({ op: "assign", findings, problem }))}
      create={{
        noun: "problem",
        make: (name) => told(edit({ op: "add", name, theme: null, findings })),
      }}
      onClose={onClose}
    />
  );
}
