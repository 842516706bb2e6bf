import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Badge, Note } from "../../ui/layout";
import { counted, joined, number } from "../../ui/wording";
import type { Quote, Suggestion } from "../api/types";
import { useKeys } from "../keys";
import { useLoad } from "../loading";
import { KeyedButton } from "../parts/fields";
import { findingsOf, QuoteLine } from "../parts/quotes";
import { Blank, Loaded } from "../parts/states";
import { useWorkspace } from "../workspace";

const WORDS: Record<Suggestion["kind"], { title: string; yes: string; no: string }> = {
  merge: { title: "May be one problem", yes: "Yes, merge them", no: "No, keep both" },
  doubtful: { title: "Doubtful quotes", yes: "Yes, take them out", no: "No, they belong" },
  unplaced: {
    title: "Quotes that may belong together",
    yes: "Yes, count them",
    no: "No, leave them",
  },
  drop: { title: "May be too vague", yes: "Yes, ignore it", no: "No, keep it" },
};

const movesQuotes = ({ kind }: Suggestion) => kind === "doubtful" || kind === "unplaced";

interface EvidenceProps {
  suggestion: Suggestion;
  /** The quotes that a yes does not apply to. */
  spared: readonly Quote[];
  toggle(quote: Quote): void;
}

function Evidence({ suggestion, spared, toggle }: EvidenceProps) {
  const { kind, problems, quotes } = suggestion;
  const { entries, openNode } = useWorkspace();
  const columns = kind === "merge" ? problems : [problems[0]];
  return (
    <div class={kind === "merge" ? "pair" : ""}>
      {columns.map((id) => {
        const entry = entries.get(id ?? "");
        return (
          <div key={id}>
            {entry && (
              <p class="spread evidence-head">
                <Button class="link" dir="auto" onClick={() => openNode(entry.id)}>
                  {entry.name}
                </Button>
                <small>
                  {joined([entry.theme?.name, counted(entry.reviews, "review")], " · ")}
                </small>
              </p>
            )}
            {quotes
              .filter(({ problem }) => kind !== "merge" || problem === id)
              .map((quote, index) => (
                <QuoteLine key={quote.finding} quote={quote} within={id}>
                  {movesQuotes(suggestion) && (
                    <label class="tick leading">
                      <span class="key" aria-hidden="true" data-key={index + 1} />
                      <input
                        type="checkbox"
                        aria-label={quote.text}
                        checked={!spared.includes(quote)}
                        onChange={() => toggle(quote)}
                      />
                    </label>
                  )}
                </QuoteLine>
              ))}
          </div>
        );
      })}
    </div>
  );
}

/** One question at a time, the one that would put most right first. */
export function Suggestions() {
  const { client, tree, edit, saving, address } = useWorkspace();
  const load = useLoad(client.suggestions, [tree.revision]);
  const [skipped, setSkipped] = useState<readonly string[]>([]);
  const [spared, setSpared] = useState<readonly Quote[]>([]);
  const [answered, setAnswered] = useState(0);
  const next = load.value?.find(({ key }) => !skipped.includes(key));
  // Until the next question is shown, an answer would be to one that is already settled.
  const busy = saving || load.waiting;
  const quotes = next && movesQuotes(next) ? next.quotes : [];
  const ticked = quotes.filter((quote) => !spared.includes(quote));
  const toggle = (quote: Quote) =>
    setSpared(quotes.filter((each) => spared.includes(each) !== (each === quote)));
  async function decide(yes: boolean) {
    const findings = ticked.length < quotes.length ? findingsOf(ticked) : null;
    const accept = yes && findings?.length !== 0;
    if (next && !busy && (await edit({ op: "decide", key: next.key, accept, findings })))
      setAnswered(answered + 1);
  }
  const skip = () => next && !busy && setSkipped([...skipped, next.key]);
  useKeys({
    y: () => decide(true),
    n: () => decide(false),
    s: skip,
    ...Object.fromEntries(quotes.map((quote, index) => [index + 1, () => toggle(quote)])),
  });
  return (
    <div class="narrow stack">
      <div>
        <h1>Suggestions</h1>
        <p class="muted">
          A few minutes here make the counts truer. The questions that matter most come first.
        </p>
      </div>
      <Loaded load={{ ...load, waiting: busy }} words="Looking for what is worth a minute…">
        {() =>
          next ? (
            <section id="suggestion" class="card stack">
              <div class="spread">
                <Badge>{WORDS[next.kind].title}</Badge>
                {answered > 0 && <small>{number(answered)} answered</small>}
              </div>
              <h2 aria-live="polite">{next.question}</h2>
              <div class="actions">
                <KeyedButton shortcut="Y" look="primary" onClick={() => decide(true)}>
                  {WORDS[next.kind].yes}
                </KeyedButton>
                <KeyedButton shortcut="N" look="" onClick={() => decide(false)}>
                  {WORDS[next.kind].no}
                </KeyedButton>
                <KeyedButton shortcut="S" look="quiet" onClick={skip}>
                  Skip
                </KeyedButton>
              </div>
              {quotes.length > 1 && (
                <Note>Untick any quote that your yes should leave as it is.</Note>
              )}
              <Evidence suggestion={next} spared={spared} toggle={toggle} />
            </section>
          ) : (
            <Blank title="Nothing more to ask">
              <p class="muted">You can still read each problem’s quotes, and check its count.</p>
              <div class="actions">
                {skipped.length > 0 && (
                  <Button onClick={() => setSkipped([])}>Show those I skipped</Button>
                )}
                <Button class="button primary" onClick={() => address.go({ screen: "correct" })}>
                  Go to the problems
                </Button>
              </div>
            </Blank>
          )
        }
      </Loaded>
    </div>
  );
}
