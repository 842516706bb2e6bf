"use strict";
// The report's data, and the sums and statistics over it. content.py describes each row's layout.

const data = JSON.parse(document.getElementById("data").textContent);
const [POSITIVE, NEUTRAL, NEGATIVE] = [0, 1, 2];
const [ASPECT, TOPIC, GROUP, PERIOD] = [0, 1, 2, 3];
const [WITH_ASPECT, NO_ASPECT, BLANK, FAILED] = [0, 1, 2, 3];
const ALL = -1;
const lastPeriod = data.periods.length - 1;
const state = { group: ALL, from: 0, to: lastPeriod, view: data.topics.length ? "topics" : "aspects" };

const number = (value) => value.toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const allPeriods = () => state.from === 0 && state.to === lastPeriod;
const viewColumn = (view) => (view === "topics" ? TOPIC : ASPECT);

function passes(group, period) {
  const inPeriod = allPeriods() || (period >= state.from && period <= state.to);
  return inPeriod && (state.group === ALL || state.group === group);
}

/** The rows of `data.counts` or `data.quotes` that pass the filters, for one subject or for all. */
function select(rows, subject) {
  const column = subject && viewColumn(subject.view);
  return rows.filter((row) => passes(row[GROUP], row[PERIOD]) && (!subject || row[column] === subject.index));
}

function reviewCount(kind) {
  const wanted = data.reviews.filter(([g, p, k]) => passes(g, p) && (kind === undefined || k === kind));
  return sum(wanted.map((row) => row[3]));
}

/** The 95% Wilson interval for a share. */
function wilson(hits, total) {
  const z = 1.96;
  const reach = z * Math.sqrt((hits * (total - hits)) / total + (z * z) / 4);
  return [-reach, reach].map((side) => Math.min(1, Math.max(0, (hits + (z * z) / 2 + side) / (total + z * z))));
}

/** Count rows summed by one of their columns, or all together where no column is given. */
function tallies(rows, column) {
  const sums = new Map();
  for (const row of rows) {
    const index = row[column] ?? 0;
    if (!sums.has(index)) sums.set(index, [0, 0, 0]);
    const counts = sums.get(index);
    for (const label of [POSITIVE, NEUTRAL, NEGATIVE]) counts[label] += row[4 + label];
  }
  return [...sums].map(([index, [positive, neutral, negative]]) => {
    const mentions = positive + neutral + negative;
    const [low, high] = wilson(negative, mentions);
    return { index, positive, neutral, negative, mentions, share: negative / mentions, low, high };
  });
}

/** Each aspect's or topic's tally, with its name and its typical opinion words. */
function subjects(rows, view) {
  return tallies(rows, viewColumn(view)).map((tally) => ({ ...tally, view, ...data[view][tally.index] }));
}

const groups = (rows) => tallies(rows, GROUP).map((tally) => ({ ...tally, name: data.groups[tally.index] }));

function ranked(lines, key) {
  const tie = key === "mentions" ? (a, b) => b.negative - a.negative : (a, b) => a.mentions - b.mentions;
  return [...lines].sort((a, b) => !!a.rest - !!b.rest || b[key] - a[key] || tie(a, b));
}

/** The period from which complaints per review are clearly higher than before, if there is one. */
function riseInComplaints(rows) {
  const complaints = data.periods.map(() => 0);
  const reviews = data.periods.map(() => 0);
  for (const row of rows) if (row[PERIOD] >= 0) complaints[row[PERIOD]] += row[4 + NEGATIVE];
  for (const [group, period, , count] of data.reviews) if (period >= 0 && passes(group, period)) reviews[period] += count;
  const total = sum(complaints);
  // Every split is tried, so the bar is set well above a single test's.
  let best = { z: 3 };
  for (let period = 1; period <= lastPeriod; period++) {
    const [later, laterReviews] = [complaints, reviews].map((counts) => sum(counts.slice(period)));
    const expected = laterReviews / sum(reviews);
    const z = (later - total * expected) / Math.sqrt(total * expected * (1 - expected));
    const [before, after] = [(total - later) / (sum(reviews) - laterReviews), later / laterReviews];
    if (later >= 5 && z > best.z && after > 1.25 * before) best = { z, period, before, after };
  }
  return best.period ? best : null;
}
