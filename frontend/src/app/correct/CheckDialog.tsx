import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Empty, Note } from "../../ui/layout";
import { counted, number } from "../../ui/wording";
import type { Sample, TreeNode } from "../api/types";
import { useKeys } from "../keys";
import { useLoad } from "../loading";
import { Modal } from "../parts/dialogs";
import { KeyedButton } from "../parts/fields";
import { Loaded, Waiting } from "../parts/states";
import { type Entry, useWorkspace } from "../workspace";

export function Estimate({ checked }: { checked: NonNullable<TreeNode["checked"]> }) {
  return (
    <p class="callout estimate">
      <span>
        <b>Checked: about {counted(checked.count, "review")}</b>, and with 90% confidence between{" "}
        {number(checked.low)} and {number(checked.high)}.
      </span>
    </p>
  );
}

/** Null where the analyst cannot tell. */
type Answer = boolean | null;

function Judging({ entry, sample, onClose }: Props & { sample: Sample }) {
  const { edit, saving, openReview } = useWorkspace();
  const [answers, setAnswers] = useState<Answer[]>([]);
  const [saved, setSaved] = useState(false);
  const size = sample.quotes.length;
  const quote = sample.quotes[answers.length];
  async function save(all: Answer[]) {
    setSaved(Boolean(await edit({ op: "check", id: sample.id, seed: sample.seed, answers: all })));
  }
  function answer(has: Answer) {
    setAnswers([...answers, has]);
    if (answers.length + 1 === size) save([...answers, has]);
  }
  const back = () => setAnswers(answers.slice(0, -1));
  const read = () => quote && openReview(quote.row, true);
  useKeys(
    quote
      ? { y: () => answer(true), n: () => answer(false), s: () => answer(null), b: back, o: read }
      : {},
    "check",
  );

  if (!size) return <Empty>There are no quotes to judge for this problem.</Empty>;
  if (saving) return <Waiting>Working out the estimate…</Waiting>;
  if (!quote)
    return (
      <div class="stack">
        {saved && entry.checked && <Estimate checked={entry.checked} />}
        <p>
          You found the problem in {answers.filter(Boolean).length} of {counted(size, "quote")}.{" "}
          {saved && "They now sit where you said, and the report marks this count as checked."}
        </p>
        <div class="actions end">
          <Button class="button primary" onClick={saved ? onClose : () => save(answers)}>
            {saved ? "Done" : "Save my answers"}
          </Button>
        </div>
      </div>
    );
  return (
    <div class="stack">
      <div>
        <Note>
          Quote {answers.length + 1} of {size}. Some are counted now, and some are near misses.
        </Note>
        <progress value={answers.length} max={size} aria-label="Judged" />
      </div>
      <blockquote class="review-text judged" dir="auto" aria-live="polite">
        {quote.text}
      </blockquote>
      <b>Does this customer have the problem “{entry.name}”?</b>
      <div class="actions">
        <KeyedButton shortcut="Y" look="" onClick={() => answer(true)}>
          Yes
        </KeyedButton>
        <KeyedButton shortcut="N" look="" onClick={() => answer(false)}>
          No
        </KeyedButton>
        <KeyedButton shortcut="S" look="" onClick={() => answer(null)}>
          Cannot tell
        </KeyedButton>
        <KeyedButton shortcut="O" look="quiet" onClick={read}>
          Whole review
        </KeyedButton>
        <KeyedButton shortcut="B" look="quiet" disabled={!answers.length} onClick={back}>
          Back
        </KeyedButton>
      </div>
    </div>
  );
}

interface Props {
  entry: Entry;
  onClose(): void;
}

/** The analyst judges a sample of quotes, from which the true count is estimated. */
export function CheckDialog({ entry, onClose }: Props) {
  const { client } = useWorkspace();
  const load = useLoad(() => client.sample(entry.id), [entry.id]);
  return (
    <Modal id="check" title="Check the count" onClose={onClose}>
      <Loaded load={load} words="Drawing a sample…">
        {(sample) => <Judging entry={entry} sample={sample} onClose={onClose} />}
      </Loaded>
    </Modal>
  );
}
