import assert from "node:assert/strict";
import { test } from "node:test";
import { matchesIn, searchTerms } from "../src/ui/search";

const marked = (text: string, query: string) =>
  matchesIn(text, searchTerms(query)).map(({ start, end }) => [...text].slice(start, end).join(""));

test("a match is marked as it was written", () => {
  assert.deepEqual(marked("🙂 The CAFÉ, the cafe\u0301!", "cafe"), ["CAFÉ", "cafe\u0301"]);
  assert.deepEqual(marked("It  didn’t \n boil", '"didn\'t boil"'), ["didn’t \n boil"]);
  assert.deepEqual(marked("A ﬁne… ΟΔΟΣ", "fine οδος"), ["ﬁne", "ΟΔΟΣ"]);
  assert.deepEqual(marked("a (b) c", "(b) .*"), ["(b)"]);
});
