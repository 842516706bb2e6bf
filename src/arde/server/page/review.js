// An answered review, cut into parts that are quick to draw. Offsets count code points.

const PART_POINTS = 2000;
// Tags, entities, BBCode and Markdown's emphasis; then emoji, with what joins and tints them.
const MARKUP = /<\/?[a-z][^<>]{0,600}>|&#?\w{1,8};|\[\/?(?:[bius]|url|quote|code|color|size)(?:=[^\][]{0,200})?\]|[*`~]+|__+/;
const EMOJI = /[#\d]\uFE0F?\u20E3|(?:[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}][\u200D\uFE0F\u{E0020}-\u{E007F}]*)+/u;
const NOT_WORDS = new RegExp(`(${MARKUP.source}|${EMOJI.source})`, "giu");

export class Review {
  constructor(record) {
    this.record = record;
    this.points = [...record.text];
    this.isWord = new Uint8Array(this.points.length); // 0 for emoji and markup
    let at = 0;
    record.text.split(NOT_WORDS).forEach((piece, index) => {
      const end = at + [...piece].length;
      this.isWord.fill(index % 2 === 0, at, end);
      at = end;
    });
    this.cuts = [0];
    while (this.cuts.at(-1) < this.points.length) this.cuts.push(this.#cutAfter(this.cuts.at(-1)));
  }

  get parts() {
    return this.cuts.length - 1;
  }

  // Returns where a part ends: after a sentence if one ends near by, or else after a word.
  #cutAfter(start) {
    const limit = start + PART_POINTS;
    if (limit >= this.points.length) return this.points.length;
    for (const end of [/\n|[.!?]\s|.[。！？]/, /.\s/]) {
      for (let at = limit; at > limit - PART_POINTS / 4; at--) {
        if (end.test(this.points[at - 2] + this.points[at - 1])) return at;
      }
    }
    return limit;
  }

  findingsOf(part) {
    return this.record.findings.filter((finding) => {
      const { start } = finding.aspect ?? finding;
      return this.cuts[part] <= start && start < this.cuts[part + 1];
    });
  }

  // Returns a part's text as runs of { text, style }. Of spans that overlap, the later one wins.
  runs(part, spans) {
    const [from, to] = this.cuts.slice(part, part + 2);
    const styles = Array(to - from).fill("");
    for (const { start, end, style } of spans) {
      styles.fill(style, Math.max(0, start - from), Math.max(0, end - from));
    }
    const runs = [];
    styles.forEach((painted, index) => {
      const style = this.isWord[from + index] ? painted : "";
      if (runs.at(-1)?.style !== style) runs.push({ text: "", style });
      runs.at(-1).text += this.points[from + index];
    });
    return runs;
  }

  // Returns a span's words, without emoji and markup unless it holds nothing else.
  words({ start, end }) {
    const points = this.points.slice(start, end);
    const kept = points.map((point, index) => (this.isWord[start + index] ? point : " ")).join("");
    return kept.replace(/\s+/g, " ").trim() || points.join("");
  }
}
