// The content, unpacked into the form that the page counts over.

import type { Span } from "../../ui/search";
import type { Content, FactsRow, Kind, Period, Reason, Steps, SubjectContent } from "./content";

export const KINDS: readonly Kind[] = ["complaints", "praise", "requests"];
const BITS = { praise: 1, complaints: 2, requests: 4 };
export const UNDATED = -1;

/** Its `complaints`, `praise` and `requests` are lists of reviews. */
export interface Subject extends SubjectContent {
  index: number;
}

export interface Finding extends Span {
  kinds: readonly Kind[];
  subjects: readonly number[];
  typicalOf: readonly number[];
}

/** What the filters ask of a row. */
export interface Facts {
  group: string;
  date: string | null;
  period: number;
  rating: number | null;
}

export interface Review extends Facts {
  row: number;
  text: string;
  findings: readonly Finding[];
  /** The parts of the text that were not analysed. */
  leftOut: readonly (Span & { reason: Reason })[];
  /** -1 for a row that is left out. */
  index: number;
  /** Given only where the row is left out for it. */
  language?: string;
}

export interface Data extends Omit<Content, "reviews" | "unread" | "silent"> {
  subjects: readonly Subject[];
  everything: Subject;
  byId: ReadonlyMap<string, Subject>;
  facts: readonly Facts[];
  periodOf: readonly number[];
  reviews: readonly Review[];
  unread: readonly Review[];
  silent: readonly Facts[];
  hasTrend: boolean;
}

function fromSteps(steps: Steps): number[] {
  let total = 0;
  return steps.map((step) => {
    total += step;
    return total;
  });
}

function unpackSubject(subject: SubjectContent, index: number): Subject {
  const [complaints = [], praise = [], requests = []] = KINDS.map((kind) =>
    fromSteps(subject[kind]),
  );
  return { ...subject, index, complaints, praise, requests };
}

/** A date far from all the others is in no period. */
const periodAt = (periods: readonly Period[], date: string | null) =>
  date ? periods.findIndex(({ first, last }) => first <= date && date <= last) : UNDATED;

export function unpack(content: Content): Data {
  const subjects = content.subjects.map(unpackSubject);
  const everything = unpackSubject(content.everything, -1);
  const periodOfDate = content.dates.map((date) => periodAt(content.periods, date));
  const periodOf = content.dateOf.map((date) => periodOfDate[date] ?? UNDATED);
  const factsOf = (review: number): Facts => ({
    group: content.groups[content.groupOf[review] ?? -1] ?? "",
    date: content.dates[content.dateOf[review] ?? -1] ?? null,
    period: periodOf[review] ?? UNDATED,
    rating: content.ratingOf[review] ?? null,
  });
  const factsIn = (...[group, date, rating]: FactsRow): Facts => ({
    group: content.groups[group] ?? "",
    date,
    period: periodAt(content.periods, date),
    rating,
  });
  return {
    ...content,
    subjects,
    everything,
    byId: new Map([...subjects, everything].map((subject) => [subject.id, subject])),
    periodOf,
    facts: content.groupOf.map((_, review) => factsOf(review)),
    unexplained: fromSteps(content.unexplained),
    hasTrend: content.periods.length > 1,
    reviews: content.reviews.map(([index, row, text, findings, leftOut = []]) => ({
      ...factsOf(index),
      index,
      row,
      text,
      leftOut: leftOut.map(([start, end, reason]) => ({ start, end, reason })),
      findings: findings.map(([start, end, bits, subjects, typicalOf]) => ({
        start,
        end,
        subjects,
        typicalOf,
        kinds: KINDS.filter((kind) => bits & BITS[kind]),
      })),
    })),
    unread: content.unread.map(([row, text, language, ...facts]) => ({
      ...factsIn(...facts),
      index: -1,
      row,
      text: text ?? "",
      language,
      findings: [],
      leftOut: [],
    })),
    silent: content.silent.flatMap(([group, date, rating, people]) =>
      Array<Facts>(people).fill(factsIn(group, date, rating)),
    ),
  };
}

export const subjectsOf = (data: Data, kind: string) =>
  data.subjects.filter((subject) => subject.kind === kind);

export const subjectAt = (data: Data, index: number | null | undefined) =>
  data.subjects[index ?? -1];

/** Points of rating, counted so that worse is more. */
export const harm = (data: Data, points: number) =>
  data.rating?.higher_is_better ? -points : points;
