// Reading what is typed into the fields.

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u;
const SEPARATORS = ",;，；、،؛\\t";
const TERM = new RegExp([
  `["“„«「]([^"“”»」]*)["“”»」]`,
  `['‘](.+?)['’](?![\\p{L}\\p{N}])`, // the apostrophe of "kid's menu" closes nothing
  `([^\\s"“”„«»'‘’\\[\\]${SEPARATORS}](?:(?!\\s["“„«])[^\\]${SEPARATORS}])*)`,
].join("|"), "gu");

// Returns the terms of a list. Commas, semicolons or quotes may part them.
export function termsOf(list) {
  return [...list.matchAll(TERM)].map((match) => (match[1] ?? match[2] ?? match[3]).trim()).filter(Boolean);
}

// Returns the first letter's direction. With dir="auto", a very long paragraph freezes Chromium.
export function directionOf(text) {
  return RIGHT_TO_LEFT.test(text.match(/\p{L}/u)?.[0] ?? "") ? "rtl" : "ltr";
}
