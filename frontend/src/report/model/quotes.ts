// Finding and exporting the reviews that the page holds.

import type { Cell } from "../../ui/download";
import { folded, type Span } from "../../ui/search";
import type { Kind, Reason } from "./content";
import { type Data, type Finding, KINDS, type Review, type Subject } from "./data";
import type { Selection } from "./selection";

export const KIND_WORDS: Record<Kind, string> = {
  complaints: "Complaint",
  praise: "Praise",
  requests: "Request",
};

const REASON_WORDS: Record<Reason, string> = {
  quoted: "quoted message",
  signature: "signature",
  footer: "legal footer",
  agent: "agent's turns",
  boilerplate: "boilerplate",
};

export function dimmedWords({ leftOut }: Review) {
  const reasons = new Set(leftOut.map(({ reason }) => REASON_WORDS[reason]));
  return reasons.size ? `not counted: ${[...reasons].join(", ")}` : "";
}

export interface Quote {
  review: Review;
  /** The findings that it is listed for, the most typical first. */
  shown: readonly Finding[];
}

/** `total` is how many the full results have, where the page holds a sample. */
export interface Listing {
  quotes: readonly Quote[];
  total: number;
}

export const clauseOf = ({ text }: Review, { start, end }: Span) =>
  [...text].slice(start, end).join("");

export const kindsOf = ({ shown }: Quote) =>
  KINDS.filter((kind) => shown.some(({ kinds }) => kinds.includes(kind)));

const unmarked = (review: Review): Quote => ({ review, shown: [] });

/** The selected reviews with a finding of this subject and, if `about` names one, of that kind. */
export function listing(selection: Selection, subject: Subject, about: string): Listing {
  const { data } = selection;
  const kind = KINDS.find((each) => each === about);
  const anySubject = subject === data.everything;
  const fits = (finding: Finding) =>
    (anySubject || finding.subjects.includes(subject.index)) &&
    (!kind || finding.kinds.includes(kind));
  const typical = (finding?: Finding) => Number(finding?.typicalOf.includes(subject.index) ?? 0);
  const counted = new Set(
    anySubject && !kind
      ? selection.reviews
      : (kind ? [kind] : KINDS).flatMap((each) => selection.of(subject[each])),
  );
  const quotes = data.reviews
    .filter(({ index }) => counted.has(index))
    .map((review) => ({
      review,
      shown: review.findings.filter(fits).sort((a, b) => typical(b) - typical(a)),
    }))
    .sort((a, b) => typical(b.shown[0]) - typical(a.shown[0]));
  return { quotes, total: counted.size };
}

/** These reviews, with nothing marked. */
export function plainListing(data: Data, reviews: readonly number[]): Listing {
  const wanted = new Set(reviews);
  return {
    quotes: data.reviews.filter(({ index }) => wanted.has(index)).map(unmarked),
    total: wanted.size,
  };
}

export function silentListing(selection: Selection): Listing {
  const speaking = new Set(KINDS.flatMap((kind) => selection.data.everything[kind]));
  return plainListing(
    selection.data,
    selection.reviews.filter((review) => !speaking.has(review)),
  );
}

export function unreadListing(selection: Selection): Listing {
  const rows = selection.data.unread.filter((review) => selection.admits(review));
  return { quotes: rows.filter(({ text }) => text).map(unmarked), total: rows.length };
}

const foldedTexts = new WeakMap<Review, string>();

/** The quotes whose whole reviews have every term. */
export function matching(quotes: readonly Quote[], terms: readonly string[]): readonly Quote[] {
  if (!terms.length) return quotes;
  return quotes.filter(({ review }) => {
    const text = foldedTexts.get(review) ?? folded(review.text);
    foldedTexts.set(review, text);
    return terms.every((term) => text.includes(term));
  });
}

export function quoteRows(data: Data, quotes: readonly Quote[]): Cell[][] {
  const header = [
    "row",
    data.by ?? "group",
    "date",
    "period",
    "rating",
    "kind",
    "theme",
    "problem",
    "quote",
    "review",
  ];
  const rows = quotes.map((quote) => {
    const { review, shown } = quote;
    const subjects = [...new Set(shown.flatMap((finding) => finding.subjects))].flatMap(
      (index) => data.subjects[index] ?? [],
    );
    const names = (kind: string) =>
      subjects
        .filter((subject) => subject.kind === kind)
        .map(({ name }) => name)
        .join("; ");
    return [
      review.row,
      data.by && review.group,
      review.date,
      data.periods[review.period]?.label,
      review.rating,
      review.language
        ? leftOutWords(review.language)
        : kindsOf(quote)
            .map((kind) => KIND_WORDS[kind])
            .join("; "),
      names("theme"),
      names("problem"),
      [...new Set(shown.map((finding) => clauseOf(review, finding)))].join(" … "),
      review.text,
    ];
  });
  return [header, ...rows];
}

/** A rating by the name that the filter gives it, if it has one of its own. */
export const ratingWords = (data: Data, rating: number) =>
  data.rating?.bands.find(({ low, high }) => low === rating && high === rating)?.name ??
  String(rating);

export const leftOutWords = (language: string) => `Left out for its language (${language})`;
