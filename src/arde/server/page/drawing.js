// Turning a part of a review into elements. Its text is only ever added as text.

const LABELS = ["positive", "neutral", "negative"];
const TAGS = { aspect: "mark", opinion: "em", clause: "span" };

function el(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

// Returns a finding's sentiment at this λ, and its scores. Only an aspect's depend on λ.
// Until the server has answered for this λ, the label is worked out from rounded figures.
function judge(review, { aspect, sentiment }, lambda) {
  if (!aspect) return { label: sentiment };
  const { normal, context } = aspect;
  const scores = Object.fromEntries(LABELS.map((label) => [label, normal[label] - lambda * context[label]]));
  const [label] = [...LABELS].sort((a, b) => scores[b] - scores[a] || normal[b] - normal[a]);
  return { label: lambda === review.record.lambda ? sentiment : label, scores };
}

export function markedText(review, part, lambda) {
  const clauses = [], opinions = [], aspects = [];
  for (const finding of review.findingsOf(part)) {
    const { label } = judge(review, finding, lambda), { aspect } = finding;
    if (aspect) {
      aspects.push({ ...aspect, style: `aspect ${label}` });
      opinions.push(...aspect.opinions.map((opinion) => ({ ...opinion, style: `opinion ${label}` })));
    } else {
      clauses.push({ ...finding, style: `clause ${label}` });
    }
  }
  return review.runs(part, [...clauses, ...opinions, ...aspects]).flatMap(({ text, style }) => {
    const words = text.trim(), before = text.indexOf(words);
    if (!style || !words) return [text];
    return [text.slice(0, before), el(TAGS[style.split(" ")[0]], style, words), text.slice(before + words.length)];
  });
}

function bars(name, values) {
  return el("div", name, el("small", "", name), ...LABELS.map((label) => {
    const bar = el("i", label), length = 50 * Math.min(1, Math.abs(values[label]));
    Object.assign(bar.style, { width: `${length}%`, left: `${values[label] < 0 ? 50 - length : 50}%` });
    return el("div", "row", label, el("span", "track", bar), el("span", "value", values[label].toFixed(2)));
  }));
}

function card(review, finding, lambda) {
  const { label, scores } = judge(review, finding, lambda), { aspect } = finding;
  const opinions = aspect?.opinions.map((opinion) => `“${review.words(opinion)}”`) ?? [];
  const notes = [
    !aspect && `Names no aspect · ${Math.round(100 * finding.confidence)}% confidence`,
    opinions.length && `Opinion words: ${opinions.join(", ")}`,
    finding.request && "Asks for something",
    finding.topic && `Theme: ${finding.topic}`,
    finding.problem && `Problem: ${finding.problem}`,
  ];
  const name = aspect ? review.words(aspect) : `“${review.words(finding)}”`;
  const section = el("section", "", el("h2", "", el("bdi", "", name), `: ${label}`), el("p", "", notes.filter(Boolean).join(" · ")));
  if (aspect) {
    section.append(el("div", "views", bars("normal", aspect.normal), bars("context", aspect.context), bars("debiased", scores)));
  }
  return section;
}

export function cards(review, part, lambda) {
  return review.findingsOf(part).map((finding) => card(review, finding, lambda));
}
