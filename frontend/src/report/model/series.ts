// A figure for each period, with its interval.

import { averageWords, counted, number, signed } from "../../ui/wording";
import type { Subject } from "./data";
import { type Selection, split } from "./selection";
import {
  averageRating,
  type Interval,
  meanInterval,
  npsScore,
  npsValues,
  spread,
  wilson,
} from "./statistics";

export interface Point {
  period: number;
  value: number;
  interval: Interval;
  words: string;
}

const byPeriod = ({ data }: Selection, reviews: readonly number[]) =>
  split(reviews, data.periodOf, data.periods.length);

/** The share of reviews that complain of a subject. */
export function sharePoints(selection: Selection, subject: Subject): Point[] {
  const complaining = byPeriod(selection, selection.of(subject.complaints));
  return byPeriod(selection, selection.reviews).flatMap(({ length: size }, period) => {
    const hits = complaining[period]?.length ?? 0;
    const words = `${number(hits)} of ${number(size)}`;
    return size ? { period, value: hits / size, interval: wilson(hits, size), words } : [];
  });
}

/** The average rating, or the NPS. */
export function ratingPoints(selection: Selection, asNps: boolean): Point[] {
  const { periods, rating: scale } = selection.data;
  const ends = asNps ? scale?.nps : null;
  const rated = selection.ratings();
  const ratings = rated.map(({ rating }) => rating);
  const scores = ends ? npsValues(ratings, ends) : ratings;
  const deviation = spread(scores);
  const parts = split(
    [...rated.keys()],
    rated.map(({ period }) => period),
    periods.length,
  );
  return parts.flatMap((people, period) => {
    const values = people.flatMap((person) => scores[person] ?? []);
    if (!values.length) return [];
    const value = ends ? npsScore(values) : averageRating(values);
    const words = `${ends ? signed(value) : averageWords(value, scale?.unit)} from ${counted(values.length, "rating")}`;
    return { period, value, interval: meanInterval(values, deviation), words };
  });
}
