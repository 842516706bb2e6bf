// Search that ignores letter case, accents and curly quotes.

/** From `start` up to `end`, in code points, as Python counts. */
export interface Span {
  start: number;
  end: number;
}

export const folded = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/(?=\p{M})\p{Diacritic}/gu, "")
    .toLowerCase()
    .replace(/ς/g, "σ")
    .replace(/[‘’‚´`]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑]/g, "-")
    .replace(/\s+/g, " ");

/** The words and "quoted phrases" that a search asks for. */
export function searchTerms(query: string): string[] {
  const matches = [...folded(query).matchAll(/"([^"]*)"?|\S+/g)];
  return matches.map((match) => (match[1] ?? match[0]).trim()).filter(Boolean);
}

/** Where the terms occur in the text as it was written. */
export function matchesIn(text: string, terms: readonly string[]): Span[] {
  if (!terms.length) return [];
  const characters = [...text];
  const pieces = characters.map(folded);
  const origins: number[] = [];
  let plain = "";
  for (const [index, piece] of pieces.entries()) {
    const added = origins.length && pieces[index - 1]?.endsWith(" ") ? piece.trimStart() : piece;
    plain += added;
    origins.push(...Array<number>(added.length).fill(index));
  }
  const spans: Span[] = [];
  for (const term of terms) {
    for (let at = plain.indexOf(term); at >= 0; at = plain.indexOf(term, at + term.length)) {
      let end = (origins[at + term.length - 1] ?? 0) + 1;
      while (pieces[end] === "") end += 1; // an accent stays with its letter
      spans.push({ start: origins[at] ?? 0, end });
    }
  }
  return spans;
}
