import { useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { downloadCsv } from "../../ui/download";
import { Note } from "../../ui/layout";
import { Marked } from "../../ui/Marked";
import { Paged } from "../../ui/Paged";
import { matchesIn, type Span, searchTerms } from "../../ui/search";
import { counted, joined, number, spell } from "../../ui/wording";
import { useReport } from "../context";
import {
  dimmedWords,
  KIND_WORDS,
  kindsOf,
  type Listing,
  leftOutWords,
  matching,
  type Quote,
  quoteRows,
  ratingWords,
} from "../model/quotes";

const EXCERPT = 110; // characters on each side of a finding

/** The words round the first finding, or nothing if the review is short enough to show whole. */
function excerptOf({ review, shown }: Quote): Span | undefined {
  const characters = [...review.text];
  const { start, end } = shown[0] ?? { start: 0, end: EXCERPT };
  if (characters.length <= end - start + 3 * EXCERPT) return undefined;
  const [before, after] = [
    characters.indexOf(" ", start - EXCERPT) + 1,
    characters.lastIndexOf(" ", end + EXCERPT),
  ];
  return {
    start: start > EXCERPT ? Math.min(start, before || start) : 0,
    end: end + EXCERPT < characters.length ? Math.max(end, after) : characters.length,
  };
}

function QuoteBlock({ quote, terms }: { quote: Quote; terms: readonly string[] }) {
  const { data } = useReport();
  const [whole, setWhole] = useState(false);
  const text = useRef<HTMLParagraphElement>(null);
  const { review, shown } = quote;
  const part = whole || terms.length ? undefined : excerptOf(quote);
  const kinds = kindsOf(quote);
  const layers = [
    review.leftOut.map(({ start, end }) => ({ start, end, kind: "left-out" })),
    shown.map(({ start, end, kinds }) => ({ start, end, kind: kinds[0] ?? "" })),
    matchesIn(review.text, terms).map((span) => ({ ...span, kind: "match" })),
  ];
  const facts = [
    review.language && leftOutWords(review.language),
    data.by && review.group,
    review.date && spell(review.date),
    review.rating !== null && `rated ${ratingWords(data, review.rating)}`,
    `row\u00a0${review.row}`,
    dimmedWords(review),
  ];
  function expand() {
    setWhole(true);
    text.current?.focus();
  }
  return (
    <blockquote class="quote">
      <p dir="auto" tabIndex={-1} ref={text}>
        <Marked text={review.text} layers={layers} part={part} />
      </p>
      <small>
        {kinds.map((kind) => (
          <>
            <span class={`kind ${kind}`}>{KIND_WORDS[kind]}</span>{" "}
          </>
        ))}
        {joined(facts, " · ")}{" "}
        {part && (
          <Button class="link underlined screen-only" onClick={expand}>
            Read the whole review
          </Button>
        )}
      </small>
    </blockquote>
  );
}

interface Props {
  listing: Listing;
  /** A search of the whole reviews. */
  query?: string;
  noun?: string;
}

export function QuoteList({ listing: { quotes, total }, query = "", noun = "review" }: Props) {
  const { data } = useReport();
  const terms = useMemo(() => searchTerms(query), [query]);
  const found = useMemo(() => matching(quotes, terms), [quotes, terms]);
  const held = counted(quotes.length, noun);
  return (
    <div>
      <div class="spread">
        <p class="count" role="status">
          {terms.length ? `${number(found.length)} of ${held} match: ${query}` : held}
        </p>
        {found.length > 0 && (
          <Button
            class="link underlined screen-only"
            onClick={() => downloadCsv("quotes.csv", quoteRows(data, found))}
          >
            Download as CSV
          </Button>
        )}
      </div>
      {quotes.length < total && (
        <Note>
          To stay small, this page holds {number(quotes.length)} of these {counted(total, noun)},
          and only those are searched and downloaded. The figures cover them all, and so does the
          results file.
        </Note>
      )}
      <Paged key={query} items={found} first={5}>
        {(quote) => (
          <QuoteBlock
            key={`${quote.review.index} ${quote.review.row}`}
            quote={quote}
            terms={terms}
          />
        )}
      </Paged>
    </div>
  );
}
