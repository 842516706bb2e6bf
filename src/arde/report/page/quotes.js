// Reading, searching and exporting the reviews that the file holds.

const EXCERPT = 110; // characters on each side of a finding
const KIND_WORDS = { complaints: "Complaint", praise: "Praise", requests: "Request" };
const reviews = data.reviews.map(([review, row, text, findings]) => ({
  review, row, text, findings: findings.map(([start, end, kind, subjects, typicalOf]) => ({ start, end, kind, subjects, typicalOf })),
}));

const folded = (text) => text.normalize("NFKD").replace(/\p{Diacritic}(?<=\p{M})/gu, "").toLowerCase()
  .replace(/[‘’‚´`]/g, "'").replace(/[“”„]/g, '"').replace(/[‐‑]/g, "-").replace(/\s+/g, " ");
const kindsOf = (findings) => Object.keys(KINDS).filter((kind) => findings.some((finding) => finding.kind & KINDS[kind]));
// Offsets count code points, which a string's own indices do not.
const clauseOf = ({ text }, { start, end }) => [...text].slice(start, end).join("");

/** The words and "quoted phrases" that a search asks for. */
function searchTerms(query) {
  return [...folded(query).matchAll(/"([^"]*)"?|\S+/g)].map((match) => (match[1] ?? match[0]).trim()).filter(Boolean);
}

/** The selected reviews with a finding of this subject and kind, the most typical first. */
function quotesFor(selection, subject, kind) {
  const about = (finding) => (!subject || finding.subjects.includes(subject.index)) && (!kind || finding.kind & KINDS[kind]);
  const typical = (finding) => finding.typicalOf.includes(subject?.index);
  return reviews.filter(({ review }) => selection.passes[review])
    .map((source) => ({ source, shown: source.findings.filter(about).sort((a, b) => typical(b) - typical(a)) }))
    .filter(({ source, shown }) => (kind === "silent" ? !source.findings.length : shown.length || (!subject && !kind)))
    .sort((a, b) => b.shown.some(typical) - a.shown.some(typical));
}

/** The characters from `from` to `to`, with the findings marked. */
function marked(characters, findings, from, to) {
  const piece = (start, end) => characters.slice(start, end).join("");
  const parts = [from > 0 && "… "];
  let at = from;
  for (const { start, end } of [...findings].sort((a, b) => a.start - b.start)) {
    if (end <= at || start >= to) continue;
    parts.push(piece(at, start), el("mark", {}, piece(Math.max(at, start), Math.min(end, to))));
    at = Math.min(end, to);
  }
  return present([...parts, piece(at, to), to < characters.length && " …"]);
}

function facts({ review, row }) {
  const rating = data.ratingOf[review];
  return [data.by && data.groups[data.groupOf[review]], data.periods[data.periodOf[review]], rating !== null && `rated ${rating}`, `row\u00a0${row}`];
}

function quoteBlock({ source, shown }, whole) {
  const characters = [...source.text];
  const { start, end } = shown[0] ?? { start: 0, end: EXCERPT };
  const short = !whole && characters.length > end - start + 3 * EXCERPT;
  const from = short && start > EXCERPT ? Math.min(start, characters.indexOf(" ", start - EXCERPT) + 1 || start) : 0;
  const to = short && end + EXCERPT < characters.length ? Math.max(end, characters.lastIndexOf(" ", end + EXCERPT)) : characters.length;
  const text = el("span", { dir: "auto", tabindex: -1 }, marked(characters, shown, from, to));
  const expand = (event) => {
    text.replaceChildren(...marked(characters, shown, 0, characters.length));
    text.focus();
    event.target.remove();
  };
  const kinds = kindsOf(shown);
  const details = [kinds.map((kind) => KIND_WORDS[kind]).join(", "), ...facts(source)].filter(Boolean).join(" · ");
  return el("blockquote", { class: kinds.join(" ") }, text,
    el("small", {}, details, " ", short && button("link screen-only", expand, "Read the whole review")));
}

/** A cell that a spreadsheet cannot take for a formula. */
function csvCell(value) {
  const text = String(value ?? "");
  return `"${(/^(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

function downloadQuotes(quotes) {
  const header = ["row", data.by ?? "group", "period", "rating", "kind", "theme", "problem", "quote", "review"];
  const lines = quotes.map(({ source, shown }) => {
    const subjects = [...new Set(shown.flatMap((finding) => finding.subjects))].map((index) => data.subjects[index]);
    const names = (kind) => subjects.filter((subject) => subject.kind === kind).map((subject) => subject.name).join("; ");
    return [source.row, data.by && data.groups[data.groupOf[source.review]], data.periods[data.periodOf[source.review]],
      data.ratingOf[source.review], kindsOf(shown).map((kind) => KIND_WORDS[kind]).join("; "), names("theme"), names("problem"),
      [...new Set(shown.map((finding) => clauseOf(source, finding)))].join(" … "), source.text];
  });
  download("quotes.csv", "text/csv", `\ufeff${[header, ...lines].map((line) => `${line.map(csvCell).join(",")}\r\n`).join("")}`);
}

/** The quotes that match a search of their whole reviews. `total` is how many the full results have. */
function quoteList(quotes, total, query = "") {
  const terms = searchTerms(query);
  const matches = ({ source }) => terms.every((term) => (source.folded ??= folded(source.text)).includes(term));
  const found = quotes.filter(matches);
  const count = terms.length ? `${number(found.length)} of ${counted(quotes.length, "review")} match: ${query}` : counted(found.length, "review");
  return el("div", {},
    el("div", { class: "heading" }, el("p", { class: "count", role: "status" }, count),
      found.length > 0 && button("link screen-only", () => downloadQuotes(found), "Download as CSV")),
    quotes.length < total && note(`To stay small, this file holds ${number(quotes.length)} of these ${counted(total, "review")}, ` +
      "and only those are searched and downloaded. The figures cover them all, and so does the results file."),
    paged(found, 5, (quote) => quoteBlock(quote, terms.length > 0)));
}

/** How many selected reviews have a finding of this subject and kind, in the full results. */
function reviewsWith(selection, subject, kind) {
  if (KINDS[kind]) return selection.of((subject ?? data.everything)[kind]).length;
  const any = new Set(Object.keys(KINDS).flatMap((each) => selection.of((subject ?? data.everything)[each]))).size;
  if (subject) return any;
  return kind === "silent" ? selection.size - any : selection.size;
}
