// The formulas that the page needs under a filter. tests/report/cases.json holds them to Python's.

import { fixed } from "../../ui/wording";
import type { Rating } from "./content";

const Z = 1.959964;

export type Interval = readonly [low: number, high: number];

export const sum = (values: readonly number[]) => values.reduce((a, b) => a + b, 0);
export const mean = (values: readonly number[]) => sum(values) / values.length;
export const largest = (values: readonly number[]) =>
  values.reduce((a, b) => Math.max(a, b), -Infinity);
export const smallest = (values: readonly number[]) =>
  values.reduce((a, b) => Math.min(a, b), Infinity);

/** The 95% Wilson interval for a share. */
export function wilson(hits: number, total: number): Interval {
  const reach = Z * Math.sqrt((hits * (total - hits)) / total + (Z * Z) / 4);
  const end = (side: number) =>
    Math.min(1, Math.max(0, (hits + (Z * Z) / 2 + side) / (total + Z * Z)));
  return [end(-reach), end(reach)];
}

/** The standard deviation. */
export function spread(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(
    sum(values.map((value) => (value - centre) ** 2)) / Math.max(1, values.length - 1),
  );
}

/** The 95% interval for a mean. A few values cannot show their own spread, so it is given. */
export function meanInterval(values: readonly number[], deviation: number): Interval {
  const [centre, reach] = [mean(values), (Z * deviation) / Math.sqrt(values.length)];
  return [centre - reach, centre + reach];
}

/** 100 for a promoter and -100 for a detractor, so that their mean is the NPS. */
export function npsValues(ratings: readonly number[], ends: NonNullable<Rating["nps"]>): number[] {
  return ratings.map((rating) =>
    rating >= ends.promoter ? 100 : rating <= ends.detractor ? -100 : 0,
  );
}

// Python's answers hold these to three places and to one, and its words round from there.
export const averageRating = (ratings: readonly number[]) => Number(fixed(mean(ratings), 3));
export const npsScore = (values: readonly number[]) => Number(fixed(mean(values), 1));

export interface Candidate {
  complaints: number;
  weight: number;
  isTheme: boolean;
}

/** The order of "What to fix": problems, and then the themes whose complaints form none. */
export const byPriority = (a: Candidate, b: Candidate) =>
  Number(a.isTheme) - Number(b.isTheme) || b.complaints * b.weight - a.complaints * a.weight;
