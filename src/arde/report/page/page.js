// The page's sections and controls.

const byId = (id) => document.getElementById(id);
const put = (id, ...children) => byId(id).replaceChildren(...children.flat().filter(Boolean));
const hasTrend = data.periods.length > 1;
const comparing = () => Boolean(data.by) && state.group === ALL;
const chartWidth = (id) => Math.max(280, byId(id).clientWidth);
const TOP = 5;

function describe(subject) {
  const rows = select(data.counts, subject);
  const sentences = [`${counted(subject.negative, "complaint")} in ${counted(subject.mentions, "mention")} (${percent(subject.share)}).`];
  if (comparing() && subject.negative > 1 && data.groups.length > 1) {
    const [worst] = ranked(groups(rows), "negative");
    const share = worst.negative === subject.negative ? "All" : number(worst.negative);
    if (worst.negative * 2 > subject.negative) sentences.push(`${share} of them are for ${worst.name}.`);
  }
  const rise = hasTrend && riseInComplaints(rows);
  if (rise) {
    const [before, after] = [rise.before, rise.after].map((rate) => number(Number((100 * rate).toPrecision(2))));
    const since = `${data.unit === "week" ? "the week of " : ""}${data.periods[rise.period]}`;
    sentences.push(`Complaints have risen since ${since}, from ${before} to ${after} in every 100 reviews.`);
  }
  return sentences.join(" ");
}

function openDetail(subject, leading) {
  const rows = select(data.counts, subject);
  put("detail-title", subject.name);
  byId("detail-body").replaceChildren();
  if (!byId("detail").open) byId("detail").showModal();
  put("detail-body",
    el("p", {}, describe(subject)),
    quoteList(subject, subject.mentions, 6, leading),
    subject.view === "topics" && [el("h3", {}, "What it covers"),
      divergingBars(ranked(subjects(rows, "aspects"), "mentions"), "aspect", null, 6)],
    comparing() && [el("h3", {}, `By ${data.by}`), divergingBars(ranked(groups(rows), "negative"), data.by, null, 6)],
    hasTrend && [el("h3", {}, "Over time"), trendChart(rows, chartWidth("detail-body"))]);
  byId("detail").scrollTop = 0;
}

function drawLead(worst) {
  if (!worst) return put("lead", el("h2", {}, "No complaints were found"));
  const examples = select(data.quotes, worst).filter((item) => item[4] === NEGATIVE);
  const name = el("button", { type: "button", class: "link", onclick: () => openDetail(worst) }, worst.name);
  put("lead", el("h2", {}, "Most complained about: ", name), el("p", {}, describe(worst)), examples.slice(-2).map(quote));
}

function drawTotals(all) {
  const tile = (value, text) => el("div", { class: "card" }, el("b", {}, value), el("span", { class: "muted" }, text));
  const share = (count) => (all.mentions ? ` (${percent(count / all.mentions)})` : "");
  put("totals",
    tile(number(reviewCount()), `reviews, ${counted(all.mentions, "mention")}`),
    tile(number(all.negative), `complaints${share(all.negative)}`),
    tile(number(all.positive), `praise${share(all.positive)}`),
    tile(number(reviewCount(NO_ASPECT)), "with no aspect found"));
}

function drawTop(id, lines, key, label) {
  const top = ranked(lines.filter((line) => line[key] && !line.rest), key).slice(0, TOP);
  // Opinion words are gathered over all reviews, so a filter would make them misleading.
  const unfiltered = state.group === ALL && allPeriods();
  const words = (line) => line.view === "topics"
    ? ranked(subjects(select(data.counts, line), "aspects").filter((a) => a[key] && !a.rest), key).slice(0, 4).map((a) => a.name)
    : (unfiltered ? line.said[key] : []).map((text) => `“${text}”`);
  put(id, top.length ? top.map((line) => el("li", pickable("", () => openDetail(line, label)),
    el("div", { class: "heading" }, nameButton(line.name),
      el("span", {}, el("b", {}, number(line[key])), el("small", {}, ` of ${counted(line.mentions, "mention")}`))),
    el("i", { class: `bar ${key}`, style: `width: ${(100 * line[key]) / top[0][key]}%` }),
    el("small", {}, words(line).join(", ")))) : el("li", { class: "muted" }, "None found."));
  return top;
}

function drawBars() {
  const noun = state.view === "topics" ? "topic" : "aspect";
  const wanted = byId("find").value.trim().toLowerCase();
  const lines = subjects(select(data.counts), state.view).filter((line) => line.name.toLowerCase().includes(wanted));
  const order = byId("order").value;
  put("bars-title", `Every ${noun}`);
  put("bars", divergingBars(ranked(lines, order === "share" ? "low" : order), noun, (line) => openDetail(line)));
}

function drawTrend() {
  if (hasTrend) put("trend", trendChart(select(data.counts), chartWidth("trend")));
}

function drawComparison(rows, lines) {
  byId("compare-section").hidden = !comparing();
  if (!comparing()) return;
  const columns = ranked(groups(rows), "mentions");
  const worst = ranked(lines.filter((line) => line.negative && !line.rest), "negative").slice(0, 8);
  const shown = columns.slice(0, 8);
  put("compare", divergingBars(ranked(columns, "share"), data.by, (line) => {
    byId("group").value = state.group = line.index;
    draw();
    byId("filters").scrollIntoView();
  }));
  put("matrix", worst.length > 0 && [
    el("h3", {}, `Complaints out of mentions${shown.length < columns.length ? `, for the ${shown.length} most mentioned` : ""}`),
    complaintMatrix(rows, worst, shown, (line) => openDetail(line))]);
}

function drawUnexplained() {
  const [none, blank, failed] = [NO_ASPECT, BLANK, FAILED].map(reviewCount);
  const kept = data.unexplained.filter(([group, period]) => passes(group, period));
  const draw = ([group, period, kind, row, text]) => quoteBlock("", kind === FAILED && "Not analysed", group, period, row, text);
  put("unexplained",
    el("p", {}, `No aspect was found in ${number(none)} of ${counted(reviewCount(), "review")}. `,
      none > 0 && "They add nothing to the charts, but may still hold an opinion. ",
      blank > 0 && `Blank reviews: ${number(blank)}. `, failed > 0 && `Rows that could not be analysed: ${number(failed)}.`),
    sampleNote(kept.length, none + failed, "review"),
    kept.length > 0 && searchable(kept, (item) => item[4], draw, 5));
}

function draw() {
  const rows = select(data.counts);
  const lines = subjects(rows, state.view);
  const [all = { mentions: 0, positive: 0, negative: 0 }] = tallies(rows);
  const filters = [state.group !== ALL && data.groups[state.group], !allPeriods() && `${data.periods[state.from]} to ${data.periods[state.to]}`];
  put("filtered", filters.some(Boolean) && `Showing only: ${filters.filter(Boolean).join(", ")}`);
  drawLead(drawTop("complaints", lines, "negative", NEGATIVE)[0]);
  drawTop("praise", lines, "positive", POSITIVE);
  drawTotals(all);
  drawBars();
  drawTrend();
  drawComparison(rows, lines);
  put("quotes", quoteList(null, all.mentions, 5));
  drawUnexplained();
}

function connect(name, shown, choices) {
  const menu = byId(name);
  byId(`${name}-filter`).hidden = !shown;
  menu.append(...choices.map(([value, text]) => el("option", { value }, text)));
  menu.value = state[name];
  menu.addEventListener("change", () => {
    state[name] = name === "view" ? menu.value : Number(menu.value);
    if (state.from > state.to) byId("from").value = byId("to").value = state.from = state.to = state[name];
    draw();
  });
}

connect("group", data.by, [[ALL, "All"], ...[...data.groups.entries()].sort((a, b) => a[1].localeCompare(b[1]))]);
connect("from", hasTrend, [...data.periods.entries()]);
connect("to", hasTrend, [...data.periods.entries()]);
connect("view", data.topics.length, []);
byId("trend-section").hidden = !hasTrend;
byId("find").addEventListener("input", drawBars);
byId("order").addEventListener("change", drawBars);
byId("close").addEventListener("click", () => byId("detail").close());
byId("detail").addEventListener("click", (event) => {
  const box = byId("detail").getBoundingClientRect();
  const outside = event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
  if (event.target === byId("detail") && outside) byId("detail").close();
});
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) drawTrend();
  drawnWidth = innerWidth;
});
draw();
