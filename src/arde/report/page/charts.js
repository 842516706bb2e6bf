// Charts and lists. Review text only ever enters the page as text nodes.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}
const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const note = (text) => el("p", { class: "muted" }, text);
const nameButton = (name) => el("button", { type: "button", class: "link" }, name);
const pickable = (classes, onclick) => (onclick ? { class: `${classes} pickable`, onclick } : { class: classes });

/** A list that shows `first` items, and more on request. */
function paged(items, first, draw) {
  const list = el("div");
  const more = el("button", { type: "button", class: "button more", onclick: () => show(50) });
  function show(count) {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + count).map(draw));
    const left = items.length - list.childElementCount;
    more.hidden = left === 0;
    more.textContent = `Show more (${number(left)} left)`;
  }
  show(first);
  return el("div", {}, list, more);
}

function divergingBars(lines, heading, onPick, first = 12) {
  if (!lines.length) return note("Nothing matches.");
  // One scale for both sides; the axis sits where the two longest bars leave room for each other.
  const scaled = lines.some((line) => !line.rest) ? lines.filter((line) => !line.rest) : lines;
  const most = Object.fromEntries(["negative", "positive"].map((k) => [k, largest(scaled.map((line) => line[k]))]));
  const reach = (key) => Math.max(most[key], most.negative / 2, most.positive / 2, 1);
  const side = (key, ...children) => el("span", { class: "side", style: `flex: ${reach(key)} 0 56px` }, ...children);
  const bar = (line, key) => {
    const length = scaled.includes(line) ? line[key] / reach(key) : 0;
    return side(key, el("i", { class: `bar ${key}`, style: `--share: ${length}` }), number(line[key]));
  };
  const head = el("div", { class: "line head" },
    el("span", {}, heading),
    el("span", { class: "diverging" }, side("negative", "◀ complaints"), side("positive", "praise ▶")),
    el("span", { class: "neutral-count" }, "neutral"),
    el("span", { class: "share" }, "complaints, 95% interval"));
  const draw = (line) => el("div", pickable("line", onPick && (() => onPick(line))),
    onPick ? nameButton(line.name) : el("b", {}, line.name),
    el("span", { class: "diverging" }, bar(line, "negative"), bar(line, "positive")),
    el("span", { class: "neutral-count" }, number(line.neutral)),
    el("span", { class: "share" },
      el("b", {}, percent(line.share)),
      el("span", { class: "interval" },
        el("i", { style: `left: ${100 * line.low}%; width: ${100 * (line.high - line.low)}%` }),
        el("i", { style: `left: ${100 * line.share}%` })),
      el("small", {}, `${Math.round(100 * line.low)}–${percent(line.high)}`)));
  return el("div", {}, head, paged(lines, first, draw));
}

function table(head, rows) {
  const header = el("thead", {}, el("tr", {}, head.map((name) => el("th", { scope: "col" }, name))));
  return el("div", { class: "scroll" }, el("table", {}, header, el("tbody", {}, rows)));
}

function trendChart(rows, width) {
  const points = tallies(rows, PERIOD).filter((point) => point.index >= 0).sort((a, b) => a.index - b.index);
  if (!points.length) return note("No dated mentions match.");
  const [left, top, bottom] = [42, 10, 190];
  const step = (width - left - 12) / (state.to - state.from + 1);
  const ceiling = Math.ceil(largest(points.map((point) => point.high)) * 5) / 5;
  const x = (period) => left + step * (period - state.from + 0.5);
  const y = (share) => bottom - ((bottom - top) * share) / ceiling;
  const label = (at, height, text, anchor = "middle") => shape("text", { x: at, y: height, "text-anchor": anchor }, text);
  const svg = shape("svg", { viewBox: `0 0 ${width} 215`, role: "img", "aria-label": "Share of complaints over time" });
  for (const share of [0, 0.25, 0.5, 0.75, 1].map((part) => part * ceiling)) {
    svg.append(shape("line", { class: "grid", x1: left, x2: width, y1: y(share), y2: y(share) }));
    svg.append(label(left - 6, y(share) + 4, percent(share), "end"));
  }
  for (let period = state.from; period <= state.to; period += Math.ceil(76 / step)) {
    svg.append(label(Math.min(x(period), width - 36), bottom + 19, data.periods[period]));
  }
  // The curve breaks at a period with no mentions.
  const path = points.map((p, i) => `${points[i - 1]?.index === p.index - 1 ? "L" : "M"}${x(p.index)} ${y(p.share)}`);
  svg.append(shape("path", { class: "curve", d: path.join("") }));
  for (const point of points) {
    const at = x(point.index);
    svg.append(shape("g", {},
      shape("title", {}, `${data.periods[point.index]}: ${point.negative} of ${counted(point.mentions, "mention")}`),
      shape("line", { class: "band", x1: at, x2: at, y1: y(point.low), y2: y(point.high), "stroke-width": Math.min(8, step / 2) }),
      shape("circle", { cx: at, cy: y(point.share), r: 3.5 })));
  }
  const figures = points.map((p) => el("tr", {}, el("th", { scope: "row" }, data.periods[p.index]),
    [p.negative, p.neutral, p.positive].map((count) => el("td", {}, number(count))), el("td", {}, percent(p.share))));
  return el("div", {},
    note(`Share of mentions that are complaints, by ${data.unit}, with 95% intervals.`), svg,
    el("details", {}, el("summary", {}, "Show the numbers"), table(["", "complaints", "neutral", "praise", "share"], figures)));
}

/** Complaints about each subject in each group; darker is a larger share. */
function complaintMatrix(rows, lines, columns, onPick) {
  const draw = (line) => {
    const cells = tallies(rows.filter((row) => row[viewColumn(line.view)] === line.index), GROUP);
    const cell = (column) => {
      const found = cells.find((tally) => tally.index === column.index);
      if (!found) return el("td", { class: "muted" }, "–");
      // Shaded by the interval's lower end, so that one complaint out of one does not shout.
      const shade = `background: rgb(224 110 40 / ${Math.round(75 * found.low)}%)`;
      return el("td", { style: shade }, el("b", {}, number(found.negative)), ` of ${number(found.mentions)}`);
    };
    return el("tr", pickable("", () => onPick(line)), el("th", { scope: "row" }, nameButton(line.name)), columns.map(cell));
  };
  return table(["", ...columns.map((column) => column.name)], lines.map(draw));
}

function quoteBlock(kind, words, group, period, row, ...body) {
  const facts = [words, data.by && data.groups[group], data.periods[period], `row\u00a0${row}`];
  return el("blockquote", { class: kind }, el("span", { dir: "auto" }, ...body), el("small", {}, facts.filter(Boolean).join(" · ")));
}

function quote([, , group, period, label, row, before, term, after]) {
  const [kind, words] = [["positive", "Praise"], ["neutral", "Neutral"], ["negative", "Complaint"]][label];
  return quoteBlock(kind, words, group, period, row, before, el("mark", {}, term), after);
}

/** A search box over `items`. `choices` are [name, test] pairs for a menu beside it. */
function searchable(items, textOf, draw, first, choices = []) {
  const results = el("div");
  const search = el("input", { type: "search", placeholder: "Search the text", "aria-label": "Search the text", oninput: update });
  const menu = el("select", { "aria-label": "Sentiment", onchange: update }, choices.map(([name]) => el("option", {}, name)));
  function update() {
    const words = search.value.toLowerCase().split(/\s+/);
    const test = choices[menu.selectedIndex]?.[1] ?? (() => true);
    const found = items.filter((item) => test(item) && words.every((word) => textOf(item).toLowerCase().includes(word)));
    results.replaceChildren(found.length ? paged(found, first, draw) : note("Nothing matches."));
  }
  update();
  return el("div", {}, el("div", { class: "controls" }, search, choices.length > 0 && menu), results);
}

function sampleNote(kept, total, noun) {
  return kept < total && note(`To keep this file small, it holds a sample of ${number(kept)} of these ` +
    `${counted(total, noun)}. The counts cover them all, and so does the results file.`);
}

function quoteList(subject, mentions, first, leading = NEGATIVE) {
  const order = [leading, NEGATIVE, POSITIVE, NEUTRAL];
  const kept = select(data.quotes, subject).sort((a, b) => order.indexOf(a[4]) - order.indexOf(b[4]));
  const only = (label) => (item) => item[4] === label;
  const choices = [["All sentiments", () => true], ["Complaints", only(NEGATIVE)], ["Praise", only(POSITIVE)], ["Neutral", only(NEUTRAL)]];
  return el("div", {}, sampleNote(kept.length, mentions, "mention"),
    searchable(kept, (item) => item.slice(6).join(""), quote, first, choices));
}
