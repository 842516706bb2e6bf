// What was found in the latest files that the codebook lacked, and waits for a decision.

import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Empty } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { folded } from "../../ui/search";
import { counted, joined, number } from "../../ui/wording";
import { MergeInto } from "../correct/pickers";
import { useLoad } from "../loading";
import { QuoteText } from "../parts/quotes";
import { type Entry, useWorkspace } from "../workspace";

// As in the statistics, nothing is concluded from fewer. A smaller one comes up when it has grown.
const LEAST_REVIEWS = 5;

function Decision({ entry }: { entry: Entry }) {
  const { client, edit, saving, openNode } = useWorkspace();
  const [merging, setMerging] = useState(false);
  const { id, name, kind, reviews, added, praise } = entry;
  const quotes = useLoad(() => client.quotes({ id, limit: 3 }), [id]).value?.quotes ?? [];
  const quote = quotes.find(({ text }) => !folded(text).includes(folded(name)));
  const facts = [
    kind !== "problem" && kind,
    reviews ? counted(reviews, "review") : `praised in ${counted(praise, "review")}`,
    added < reviews && `${number(added)} in the latest files`,
  ];
  return (
    <div class="quote-line decision">
      <div>
        <Button class="link" dir="auto" onClick={() => openNode(id)}>
          {name}
        </Button>
        <small class="quote-facts">{joined(facts, " · ")}</small>
      </div>
      <div class="actions screen-only">
        <Button class="button small" onClick={() => saving || edit({ op: "accept", ids: [id] })}>
          Keep
        </Button>
        <Button class="button small" onClick={() => setMerging(true)}>
          Merge…
        </Button>
        <Button
          class="button small"
          onClick={() => saving || edit({ op: "ignore", id, ignored: true })}
        >
          Ignore
        </Button>
      </div>
      {quote && <QuoteText quote={quote} />}
      {merging && <MergeInto entry={entry} onClose={() => setMerging(false)} />}
    </div>
  );
}

const Decisions = ({ entries }: { entries: readonly Entry[] }) => (
  <Paged items={entries} first={3}>
    {(entry) => <Decision key={entry.id} entry={entry} />}
  </Paged>
);

export function NewProblems() {
  const { entries, edit, saving } = useWorkspace();
  const [showSmall, setShowSmall] = useState(false);
  // A theme that was made for a new problem is decided with it.
  const waiting = [...entries.values()]
    .filter(({ suggested, ignored, theme }) => suggested && !ignored && !theme?.ignored)
    .filter(({ children, reviews, praise }) => !children.length && reviews + praise > 0)
    .sort((a, b) => b.reviews - a.reviews || b.added - a.added);
  const large = waiting.filter(({ reviews }) => reviews >= LEAST_REVIEWS);
  const small = waiting.slice(large.length);
  const keepAll = () => saving || edit({ op: "accept", ids: waiting.map(({ id }) => id) });
  return (
    <div id="new-problems">
      <div class="spread">
        <h3>New, and waiting for your decision</h3>
        {waiting.length > 1 && (
          <Button class="button small screen-only" onClick={keepAll}>
            Keep all
          </Button>
        )}
      </div>
      {!large.length && (
        <Empty>
          {small.length ? "Nothing new is common yet." : "Nothing waits for a decision."}
        </Empty>
      )}
      <Decisions entries={large} />
      {small.length > 0 && (
        <details onToggle={(event) => setShowSmall(event.currentTarget.open)}>
          <summary>
            {number(small.length)} with fewer than {LEAST_REVIEWS} reviews, which can wait
          </summary>
          {showSmall && <Decisions entries={small} />}
        </details>
      )}
    </div>
  );
}
