import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Empty, Note } from "../../ui/layout";
import { joined } from "../../ui/wording";
import type { Quote, Review, Sentiment } from "../api/types";
import { MoveQuotes } from "../correct/pickers";
import { useLoad } from "../loading";
import { useWorkspace } from "../workspace";
import { Modal } from "./dialogs";
import { findingsOf, kindOf, QuoteFacts, SENTIMENTS } from "./quotes";
import { Loaded } from "./states";

function Texts({ review }: { review: Review }) {
  const toneOf = (findings: number[]) =>
    review.quotes
      .filter(({ finding }) => findings.includes(finding ?? -1))
      .map((quote) => kindOf(quote)[0])
      .find(Boolean);
  return (
    <blockquote class="review-text">
      {review.texts.map(({ column, parts }) => (
        <>
          {review.texts.length > 1 && <Note>{column}</Note>}
          <p dir="auto">
            {parts.map(({ text, findings, left_out }) => {
              const tone = left_out ? "left-out" : toneOf(findings);
              return tone ? <mark class={tone}>{text}</mark> : text;
            })}
          </p>
        </>
      ))}
    </blockquote>
  );
}

function Finding({ quote, onMove }: { quote: Quote; onMove(): void }) {
  const { edit } = useWorkspace();
  const correct = (sentiment: Sentiment) =>
    sentiment !== quote.sentiment &&
    edit({ op: "correct", findings: findingsOf([quote]), sentiment });
  return (
    <div class="quote-line">
      <div>
        <p dir="auto">{quote.text}</p>
        {quote.aspect && <small class="quote-facts">About “{quote.aspect}”</small>}
        <QuoteFacts quote={quote} />
      </div>
      <div class="actions">
        <div class="segments">
          {SENTIMENTS.map(({ value, label }) => (
            <Button
              key={value}
              class="button small"
              aria-pressed={value === quote.sentiment}
              onClick={() => correct(value)}
            >
              {label}
            </Button>
          ))}
        </div>
        <Button class="button small" onClick={onMove}>
          Move…
        </Button>
      </div>
    </div>
  );
}

interface Props {
  row: number;
  plain: boolean;
  onClose(): void;
}

/** A whole review, with each of its findings to correct. */
export function ReviewDialog({ row, plain, onClose }: Props) {
  const { client, tree } = useWorkspace();
  const load = useLoad(() => client.review(row), [row, tree.revision]);
  const [moved, setMoved] = useState<Quote | null>(null);
  return (
    <>
      <Modal id="review" title={`Review in row ${row}`} onClose={onClose}>
        <Loaded load={load} words="Opening the review…">
          {(review) => (
            <>
              <Note>
                {joined(
                  Object.entries(review.cells).map(([name, cell]) => cell && `${name}: ${cell}`),
                  " · ",
                )}
              </Note>
              <Texts review={plain ? { ...review, quotes: [] } : review} />
              {review.texts.some(({ parts }) => parts.some(({ left_out }) => left_out)) && (
                <Note>
                  The grey words are not counted, as they are a signature, a quoted reply or the
                  like.
                </Note>
              )}
              {!plain && (
                <>
                  <h3>What was found in it</h3>
                  {!review.quotes.length && <Empty>No opinion was found in this review.</Empty>}
                  {review.quotes.map((quote) => (
                    <Finding key={quote.finding} quote={quote} onMove={() => setMoved(quote)} />
                  ))}
                </>
              )}
            </>
          )}
        </Loaded>
      </Modal>
      {moved && <MoveQuotes quotes={[moved]} onClose={() => setMoved(null)} />}
    </>
  );
}
