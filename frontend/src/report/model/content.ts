// The data as report/content.py writes it. A review is known by its place in the `...Of` lists.

/** Ascending reviews, each written as its difference from the one before. */
export type Steps = readonly number[];

export type Kind = "complaints" | "praise" | "requests";

export interface SubjectContent extends Record<Kind, Steps> {
  /** Stays the same through a rename, and from one run to the next. */
  id: string;
  name: string;
  kind: "theme" | "problem" | "request" | "aspect" | "everything";
  /** A problem's theme, as a place in `subjects`. */
  theme?: number | null;
  general?: boolean;
  other?: boolean;
  suggested?: boolean;
  /** Its reviews in the whole file, with a 90% interval, from quotes that an analyst judged. */
  checked?: { count: number; low: number; high: number; judged: number } | null;
  /** Its place in "What to fix", from 1. */
  rank?: number | null;
  /** What each complaint counts for in that ranking. */
  weight?: number;
  effect?: { points: number; low: number; high: number } | null;
  effectWords?: string;
  npsEffect?: number | null;
}

export interface Period {
  label: string;
  /** Its first and last day within the range of the reviews, as in 2026-12-09. */
  first: string;
  last: string;
}

export interface Rating {
  /** With two values, the average is the share of ratings that are good. */
  unit: "star" | "point" | "share";
  higher_is_better: boolean;
  /** The ends of the NPS bands, on a scale that has them. */
  nps: { promoter: number; detractor: number } | null;
  /** What the filter offers. Each band holds both its ends. */
  bands: readonly { name: string; low: number; high: number }[];
}

export type FindingRow = readonly [
  start: number,
  end: number,
  kind: number,
  subjects: readonly number[],
  typicalOf: readonly number[],
];
/** Why a part of a text is not the customer's own words. */
export type Reason = "quoted" | "signature" | "footer" | "agent" | "boilerplate";
export type ReviewRow = readonly [
  review: number,
  row: number,
  text: string,
  findings: readonly FindingRow[],
  leftOut?: readonly (readonly [start: number, end: number, reason: Reason])[],
];
/** The group is a place in `groups`, or -1. */
export type FactsRow = readonly [group: number, date: string | null, rating: number | null];
export type UnreadRow = readonly [row: number, text: string | null, language: string, ...FactsRow];

export interface Content {
  source: string | null;
  /** The range of dates, in words. */
  extent: string | null;
  rows: { total: number; unreadable: number };
  ranking: string;
  notes: readonly string[];
  failures: readonly string[];
  model: string;
  lambda: number;

  subjects: readonly SubjectContent[];
  everything: SubjectContent;
  by: string | null;
  groups: readonly string[];
  leastGroup: number;
  periods: readonly Period[];
  unit: string | null;
  dates: readonly string[];
  rating: Rating | null;

  /** Places in `groups` and `dates`. An undated review has -1. */
  groupOf: readonly number[];
  dateOf: readonly number[];
  ratingOf: readonly (number | null)[];

  unexplained: Steps;
  changes: readonly { subject: number | null; words: string; kind: string }[];
  differences: readonly { subject: number | null; words: string; group: string; more: boolean }[];
  /** The texts, which may be a sample. */
  reviews: readonly ReviewRow[];
  /** The rows that are left out for their language. Only a sample may have its text. */
  unread: readonly UnreadRow[];
  /** Ratings that came with no readable comment. They count in the average and the NPS. */
  silent: readonly (readonly [...FactsRow, people: number])[];
}
