// The reviews that pass the filters, and counts over them.

import { counted, number, percent } from "../../ui/wording";
import type { Kind } from "./content";
import { type Data, type Facts, KINDS, type Subject, UNDATED } from "./data";
import { byPriority } from "./statistics";
import type { Filters } from "./view";

/** A subject, with the numbers of selected reviews that complain of it, praise it and ask. */
export interface Line extends Record<Kind, number> {
  subject: Subject;
}

export class Selection {
  readonly filtered: boolean;
  /** The first and last period that pass. */
  readonly first: number;
  readonly last: number;
  readonly reviews: readonly number[];
  readonly size: number;
  /** How many reviews have no period, and pass every other filter. Zero unless dates are chosen. */
  readonly undated: number;
  private readonly passes: readonly boolean[];
  private readonly lines = new Map<Subject, Line>();

  constructor(
    readonly data: Data,
    readonly filters: Filters,
  ) {
    const { group, from, to, rating } = filters;
    this.filtered = Boolean(group || from || to || rating);
    this.first = from ? data.periods.findIndex(({ first }) => first === from) : 0;
    this.last = to ? data.periods.findIndex(({ last }) => last === to) : data.periods.length - 1;
    this.passes = data.facts.map((facts) => this.admits(facts));
    this.reviews = this.of([...data.facts.keys()]);
    this.size = this.reviews.length;
    const undated = from || to ? data.facts.filter(({ period }) => period === UNDATED) : [];
    this.undated = undated.filter((facts) => this.admitsAtAnyDate(facts)).length;
  }

  private admitsAtAnyDate({ group, rating }: Facts): boolean {
    if (this.filters.group && group !== this.filters.group) return false;
    if (!this.filters.rating) return true;
    const band = this.data.rating?.bands.find(({ name }) => name === this.filters.rating);
    return band !== undefined && rating !== null && band.low <= rating && rating <= band.high;
  }

  admits(facts: Facts): boolean {
    if (!this.admitsAtAnyDate(facts)) return false;
    if (!this.filters.from && !this.filters.to) return true;
    if (facts.period === UNDATED) return Boolean(this.filters.undated);
    return this.first <= facts.period && facts.period <= this.last;
  }

  /** The same filters, but for these. */
  with(changes: Partial<Filters>): Selection {
    return new Selection(this.data, { ...this.filters, ...changes });
  }

  of(reviews: readonly number[]): number[] {
    return reviews.filter((review) => this.passes[review]);
  }

  line(subject: Subject): Line {
    let line = this.lines.get(subject);
    if (!line) {
      const [complaints = 0, praise = 0, requests = 0] = KINDS.map(
        (kind) => this.of(subject[kind]).length,
      );
      line = { subject, complaints, praise, requests };
      this.lines.set(subject, line);
    }
    return line;
  }

  outOf(count: number): string {
    const share = this.size ? ` (${percent(count / this.size)})` : "";
    return `${number(count)} of ${counted(this.size, "review")}${share}`;
  }

  /** The rating of everyone who passes, with a comment or without. */
  ratings(): { rating: number; period: number; silent: boolean }[] {
    const rated = (rows: readonly Facts[], silent: boolean) =>
      rows
        .filter((facts) => this.admits(facts))
        .flatMap(({ rating, period }) => (rating === null ? [] : { rating, period, silent }));
    return [...rated(this.data.facts, false), ...rated(this.data.silent, true)];
  }

  /** What can be fixed. Under a filter it is ranked again, with the whole file's weights. */
  priorities(): Line[] {
    const lines = this.data.subjects
      .filter((subject) => subject.rank)
      .sort((a, b) => Number(a.rank) - Number(b.rank))
      .map((subject) => this.line(subject))
      .filter((line) => line.complaints);
    const candidate = ({ subject, complaints }: Line) => ({
      complaints,
      weight: subject.weight ?? 1,
      isTheme: subject.kind === "theme",
    });
    return this.filtered ? lines.sort((a, b) => byPriority(candidate(a), candidate(b))) : lines;
  }
}

/** The reviews that have each of `count` values in `valueAt`, such as `groupOf` or `periodOf`. */
export function split(
  reviews: readonly number[],
  valueAt: readonly number[],
  count: number,
): number[][] {
  const parts = Array.from({ length: count }, (): number[] => []);
  for (const review of reviews) parts[valueAt[review] ?? -1]?.push(review);
  return parts;
}

/** The lines that have any reviews of this kind, the most first. */
export const commonest = (lines: readonly Line[], kind: Kind) =>
  lines.filter((line) => line[kind]).sort((a, b) => b[kind] - a[kind]);

export const isVague = ({ subject }: Line) => Boolean(subject.general || subject.other);
