// The remaining sections, the controls, and drawing the page from the view.

const chartWidth = (id) => Math.max(280, byId(id).clientWidth);
const controls = [...document.querySelectorAll("[data-view-key]")];
const most = (lines, kind) => lines.filter((line) => line[kind]).sort((a, b) => b[kind] - a[kind]);
const printedChoice = (id) => byId(id).value && el("p", { class: "print-only" }, `Only: ${byId(id).selectedOptions[0].text}`);
const isVague = ({ subject }) => Boolean(subject.general || subject.other);

function drawFilters(selection, view) {
  put("filtered", selection.filtered && `Showing only: ${filterWords(view)}.`);
  byId("undated-filter").hidden = !selection.undated;
  put("undated-note", selection.undated > 0 && `Reviews with no date are ${view.undated ? "included" : "left out"}: ${number(selection.undated)}.`);
}

function drawBars(selection, { list, find, order }) {
  const lines = subjectsOf(list || "theme").filter((subject) => folded(subject.name).includes(folded(find).trim()))
    .map((subject) => selection.line(subject));
  const kind = order || "complaints";
  const shown = lines.filter((line) => line.complaints + line.praise || !(list || selection.filtered))
    .sort((a, b) => isVague(a) - isVague(b) || b[kind] - a[kind]);
  put("bars-title", `Every ${list || "theme"}`);
  put("bars", effectsNote(selection), find && note(`Only names with “${find}”.`), divergingBars(shown, list ? 20 : 30));
}

function drawTrend(selection, view) {
  if (!hasTrend) return;
  const series = (group) => [group, new Selection({ ...view, group })];
  const first = view.line ? series(view.line) : [view.group || "All", selection];
  const selections = view.versus ? [first, series(view.versus)] : [first];
  put("trend-chart", view.line && !view.versus && note(`Only ${view.line}.`),
    trendChart(subjectByKey(view.trend) ?? data.everything, selections, chartWidth("trend-chart")));
}

function drawComparison(selection) {
  const worst = priorities(selection).slice(0, 6).map((line) => line.subject);
  if (data.by) put("compare", groupTable([data.everything, ...worst], selection));
}

function drawWishes(selection) {
  const list = (lines, kind) => (lines.length ? paged(lines, TOP, (line) => el("div", { class: "heading fact" },
    subjectLink(line.subject, kind), el("small", {}, counted(line[kind], "review")))) : note("None found."));
  const lines = (kind) => subjectsOf(kind).map((subject) => selection.line(subject));
  put("requests", list(most(lines("request"), "requests"), "requests"));
  put("praise", list(most(lines("theme").filter((line) => !isVague(line)), "praise"), "praise"));
}

function drawUnexplained(selection) {
  const low = new Set(selection.of(data.unexplained));
  const quotes = reviews.filter(({ review }) => low.has(review)).map((source) => ({ source, shown: [] }));
  byId("unexplained-section").hidden = !low.size;
  put("unexplained", quoteList(quotes, low.size));
}

function drawQuotes(selection, { kind, search }) {
  put("quotes", printedChoice("kind"), quoteList(quotesFor(selection, null, kind), reviewsWith(selection, null, kind), search));
}

function drawDetail(_, view) {
  const [subject, dialog] = [subjectByKey(view.open), byId("detail")];
  if (!subject) return dialog.close();
  if (!dialog.open) dialog.showModal();
  const narrowed = { ...view, group: view.within || view.group };
  const selection = new Selection(narrowed);
  const line = selection.line(subject);
  const counts = [["complaints", "complain"], ["praise", "praise"], ["requests", "ask"]].filter(([kind]) => line[kind]);
  const problems = data.subjects.filter((problem) => problem.theme === subject.index).map((problem) => selection.line(problem));
  put("detail-title", subject.name);
  put("detail-lead",
    selection.filtered && el("p", {}, el("b", {}, `Only ${filterWords(narrowed)}.`)),
    el("p", {}, counts.map(([kind, verb]) => `${selection.outOf(line[kind])} ${verb}. `)),
    story(subject) && el("p", {}, selection.filtered && "Across all reviews: ", story(subject)),
    most(problems, "complaints").map((problem) => el("div", { class: "heading fact" },
      subjectLink(problem.subject, "complaints", view.within), el("small", {}, counted(problem.complaints, "review")))));
  put("detail-quotes", printedChoice("about"),
    quoteList(quotesFor(selection, subject, view.about), reviewsWith(selection, subject, view.about), view.look));
  put("detail-charts", line.complaints > 0 && [
    hasTrend && [el("h3", {}, "Over time"), trendChart(subject, [[narrowed.group || "All", selection]], chartWidth("detail-charts"))],
    data.by && !narrowed.group && [el("h3", {}, `By ${data.by}`), groupTable([subject], selection)]]);
  if (view.open !== drawn.open) {
    byId("close").focus();
    dialog.scrollTop = 0;
  }
}

// Each section, and what it depends on besides the filters. The others keep their place and focus.
const SECTIONS = [
  [drawFilters, []],
  [drawAnswers, []],
  [(selection) => drawPlot(selection, priorities(selection)), ["width"]],
  [drawBars, ["list", "find", "order"]],
  [drawTrend, ["trend", "line", "versus", "width"]],
  [drawComparison, []],
  [drawWishes, []],
  [drawUnexplained, []],
  [drawQuotes, ["kind", "search"]],
  [drawDetail, Object.keys(CLOSED)],
];
let drawn = {};

function draw() {
  const view = { ...readView(), width: innerWidth };
  for (const control of controls) {
    const value = view[control.id];
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
  }
  const selection = new Selection(view);
  for (const [drawSection, keys] of SECTIONS) {
    if ([...FILTERS, ...keys].some((key) => view[key] !== drawn[key])) drawSection(selection, view);
  }
  drawn = view;
}

for (const control of controls) {
  control.append(...(CHOICES[control.id] ?? []).map(([value, text]) => el("option", { value }, text)));
  const amend = control.type === "search" || control.id in CLOSED;
  const value = () => (control.type === "checkbox" && !control.checked ? "" : control.value);
  control.addEventListener("input", () => go({ [control.id]: value() }, { amend }));
}
const available = { by: data.by, trend: hasTrend, rating: data.rating };
for (const part of document.querySelectorAll("[data-needs]")) part.hidden = !available[part.dataset.needs];
byId("save").addEventListener("click", saveCopy);
byId("close").addEventListener("click", () => byId("detail").close());
byId("detail").addEventListener("close", () => readView().open && !byId("detail").open && closeSubject());
byId("detail").addEventListener("click", (event) => event.target === byId("detail") && byId("detail").close());
for (const event of ["popstate", "pageshow", "resize"]) addEventListener(event, draw);
if (!location.hash && PRISTINE.dataset.view) history.replaceState(null, "", `#${PRISTINE.dataset.view}`);
draw();
