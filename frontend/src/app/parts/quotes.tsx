// A quote, as every screen shows one.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Marked } from "../../ui/Marked";
import { matchesIn, searchTerms } from "../../ui/search";
import { joined, number } from "../../ui/wording";
import type { Quote, QuoteQuery, Quotes, Sentiment } from "../api/types";
import { useLoad } from "../loading";
import { useWorkspace } from "../workspace";

const PAGE = 50;

export const SENTIMENTS: readonly { value: Sentiment; label: string }[] = [
  { value: "negative", label: "Complaint" },
  { value: "neutral", label: "Neutral" },
  { value: "positive", label: "Praise" },
];

export const findingsOf = (quotes: readonly Quote[]) => quotes.flatMap((q) => q.finding ?? []);

/** The class of its colour, and its kind in words. */
export function kindOf({ finding, sentiment, request }: Quote): [tone: string, words: string] {
  if (finding === null) return ["", "No opinion found"];
  if (sentiment === "negative") return ["complaints", "Complaint"];
  if (request) return ["requests", "Request"];
  return sentiment === "positive" ? ["praise", "Praise"] : ["", "Neutral"];
}

interface TextProps {
  quote: Quote;
  /** A search, whose words are marked. */
  words?: string;
  tabIndex?: number;
}

/** It opens its review. */
export function QuoteText({ quote, words = "", tabIndex }: TextProps) {
  const { openReview } = useWorkspace();
  const marks = matchesIn(quote.text, searchTerms(words)).map((at) => ({ ...at, kind: "match" }));
  return (
    <Button
      class="quote-text"
      dir="auto"
      title="Read the whole review"
      tabIndex={tabIndex}
      onClick={() => openReview(quote.row)}
    >
      <Marked text={quote.text} layers={[marks]} />
    </Button>
  );
}

/** Its kind and its problem. `within` is a problem that goes without saying. */
export function QuoteFacts({ quote, within }: { quote: Quote; within?: string | null }) {
  const { entries } = useWorkspace();
  const [tone, kind] = kindOf(quote);
  const problem = entries.get(quote.problem ?? "");
  const facts = [
    problem ? problem.id !== within && `in “${problem.name}”` : tone === "complaints" && "unsorted",
    quote.pinned && (problem ? "here by your edit" : "left out by your edit"),
    quote.corrected && "corrected by you",
    `row\u00a0${quote.row}`,
  ];
  return (
    <small class="quote-facts">
      <span class={`kind ${tone}`}>{kind}</span> {joined(facts, " · ")}
    </small>
  );
}

export function QuoteLine({
  within,
  children,
  ...text
}: TextProps & { within?: string | null; children?: ComponentChildren }) {
  return (
    <div class="quote-line">
      <div>
        <QuoteText {...text} />
        <QuoteFacts quote={text.quote} within={within} />
      </div>
      {children}
    </div>
  );
}

/** The quotes that a query finds, kept current through edits, and a button for more of them. */
export function useQuotes(query: QuoteQuery) {
  const { client, tree } = useWorkspace();
  const key = JSON.stringify(query);
  const [asked, setAsked] = useState({ key, pages: 1 });
  const pages = asked.key === key ? asked.pages : 1;
  const load = useLoad(async () => {
    const all: Quotes = await client.quotes({ ...query, limit: PAGE });
    for (let offset = PAGE; offset < Math.min(all.total, pages * PAGE); offset += PAGE)
      all.quotes.push(...(await client.quotes({ ...query, offset, limit: PAGE })).quotes);
    return all;
  }, [key, pages, tree.revision]);
  const left = load.value ? load.value.total - load.value.quotes.length : 0;
  const showMore = () => left > 0 && !load.waiting && setAsked({ key, pages: pages + 1 });
  const more = left > 0 && (
    <Button class="button small more" onClick={showMore}>
      Show more ({number(left)} left)
    </Button>
  );
  return { load, more, showMore };
}
