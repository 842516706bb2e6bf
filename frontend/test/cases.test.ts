// What Python computes too. tests/report/test_cases.py holds it to the same cases.

import assert from "node:assert/strict";
import { test } from "node:test";
import cases from "../../tests/report/cases.json";
import {
  averageRating,
  byPriority,
  npsScore,
  npsValues,
  wilson,
} from "../src/report/model/statistics";
import { counted, fixed, percent, signed, spell } from "../src/ui/wording";

test("numbers and dates are worded as in Python", () => {
  for (const [share, words] of cases.percent) assert.equal(percent(Number(share)), words);
  for (const [count, words] of cases.counted) assert.equal(counted(Number(count), "review"), words);
  for (const [date = "", words] of cases.spell) assert.equal(spell(date), words);
});

test("the order of what to fix", () => {
  assert.deepEqual([...cases.ranking].reverse().sort(byPriority), cases.ranking);
});

test("the Wilson interval", () => {
  for (const [hits = 0, total = 0, ...ends] of cases.wilson) {
    assert.deepEqual(
      wilson(hits, total).map((end) => Number(end.toFixed(6))),
      ends,
    );
  }
});

test("the average rating and the NPS", () => {
  for (const { given, average, nps } of cases.ratings) {
    assert.equal(fixed(averageRating(given), 1), average);
    assert.equal(signed(npsScore(npsValues(given, { promoter: 9, detractor: 6 }))), nps);
  }
});
