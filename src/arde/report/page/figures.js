"use strict";
// The report's data, and counts over it. content.py and reviews.py describe its layout.

const data = JSON.parse(document.getElementById("data").textContent);
const KINDS = { praise: 1, complaints: 2, requests: 4 };
const UNDATED = -1;

const number = (value) => value.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0095 ? 1 : 0)}%`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

function fromSteps(steps) {
  let total = 0;
  return steps.map((step) => (total += step));
}

for (const subject of [...data.subjects, data.everything]) {
  for (const kind of Object.keys(KINDS)) subject[kind] = fromSteps(subject[kind]);
}
data.subjects.forEach((subject, index) => Object.assign(subject, { index, key: `${subject.kind}:${subject.name}` }));
data.unexplained = fromSteps(data.unexplained);

const everyReview = [...data.groupOf.keys()];
const subjectsOf = (kind) => data.subjects.filter((subject) => subject.kind === kind);
const subjectByKey = (key) => data.subjects.find((subject) => subject.key === key);
const BANDS = { Detractors: [0, 6], Passives: [7, 8], Promoters: [9, 10] };
const ratingValues = [...new Set(data.ratingOf.filter((rating) => rating !== null).map(Math.floor))].sort((a, b) => a - b);

/** The reviews that pass a view's filters. */
class Selection {
  constructor({ group, from, to, rating, undated }) {
    const wanted = data.groups.indexOf(group);
    const [low, high] = BANDS[rating] ?? [Number(rating), Number(rating)];
    this.first = from ? data.periods.indexOf(from) : 0;
    this.last = to ? data.periods.indexOf(to) : data.periods.length - 1;
    this.filtered = Boolean(group || from || to || rating);
    this.undated = 0; // reviews that only the dates could keep out
    this.passes = everyReview.map((review) => {
      const [period, rated] = [data.periodOf[review], data.ratingOf[review]];
      if (group && data.groupOf[review] !== wanted) return false;
      if (rating && (rated === null || Math.floor(rated) < low || Math.floor(rated) > high)) return false;
      if (!from && !to) return true;
      if (period !== UNDATED) return period >= this.first && period <= this.last;
      this.undated += 1;
      return Boolean(undated);
    });
    this.reviews = this.of(everyReview);
    this.size = this.reviews.length;
  }

  of(reviews) {
    return reviews.filter((review) => this.passes[review]);
  }

  /** A subject with the numbers of these reviews that complain of it, praise it and ask. */
  line(subject) {
    const counts = Object.keys(KINDS).map((kind) => [kind, this.of(subject[kind]).length]);
    return { subject, name: subject.name, ...Object.fromEntries(counts) };
  }

  outOf(count) {
    return `${number(count)} of ${counted(this.size, "review")}${this.size ? ` (${percent(count / this.size)})` : ""}`;
  }
}

/** How many of these reviews have each value of `data.groupOf` or `data.periodOf`. */
function tally(reviews, valueOf, values) {
  const counts = values.map(() => 0);
  for (const review of reviews) if (valueOf[review] >= 0) counts[valueOf[review]] += 1;
  return counts;
}

/** The 95% Wilson interval for a share. */
function wilson(hits, total) {
  const z = 1.96;
  const reach = z * Math.sqrt((hits * (total - hits)) / total + (z * z) / 4);
  return [-reach, reach].map((side) => Math.min(1, Math.max(0, (hits + (z * z) / 2 + side) / (total + z * z))));
}

/** Points of rating, counted so that worse is more. */
const harm = (points) => (data.rating.higher_is_better ? -points : points);

/** What can be fixed. Under a filter it is ranked again as study.py would, with the whole file's effects. */
function priorities(selection) {
  const cost = ({ subject, complaints }) => complaints * subject.weight;
  const isTheme = ({ subject }) => subject.kind === "theme";
  const lines = data.subjects.filter((subject) => subject.rank).sort((a, b) => a.rank - b.rank)
    .map((subject) => selection.line(subject)).filter((line) => line.complaints);
  if (!selection.filtered) return lines;
  return lines.sort((a, b) => isTheme(a) - isTheme(b) || cost(b) - cost(a) || b.complaints - a.complaints);
}
