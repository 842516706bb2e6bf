// The first screen: what to fix, what changed, and for whom.

const TOP = 5;
const PLOTTED = 10;
const hasTrend = data.periods.length > 1;
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const effectsNote = (selection) => selection.filtered && data.rating && note("The effects on the rating are from all reviews.");
const wholeFile = (selection) => selection.filtered && note("From all reviews, whatever the filters.");

/** What the whole file says of a subject: its effect, its latest change, and who has it most. */
function story(subject) {
  const change = data.changes.find((line) => line.subject === subject.index);
  const group = data.differences.find((line) => line.subject === subject.index && line.more);
  const nps = subject.npsEffect ? `, and their NPS is ${Math.abs(Math.round(subject.npsEffect))} ${subject.npsEffect < 0 ? "lower" : "higher"}` : "";
  return [
    subject.effectWords && `Those who complain rate ${subject.effectWords}${nps}.`,
    change && sentence(`it ${change.kind === "appeared" ? "is " : ""}${change.words}`),
    group && `It stands out for ${group.group}: ${group.words}.`,
  ].filter(Boolean).join(" ");
}

function drawLead(selection, [worst]) {
  const complaining = selection.of(data.everything.complaints).length;
  if (worst) {
    const told = story(worst.subject);
    put("lead", el("h2", {}, "Fix first: ", subjectLink(worst.subject)),
      el("p", {}, el("b", {}, selection.outOf(worst.complaints)), " complain of it. ", told && selection.filtered && "Across all reviews: ", told));
  } else if (complaining) {
    put("lead", el("h2", {}, "No single problem stands out"),
      el("p", {}, `${selection.outOf(complaining)} complain, but in general terms or each of something else. Their quotes are below.`));
  } else {
    put("lead", el("h2", {}, selection.size ? "No complaints were found" : "There are no reviews to show"));
  }
}

function priorityItem(selection, { subject, complaints }, rank) {
  const quotes = quotesFor(selection, subject, "complaints").slice(0, 3).map(({ source, shown }) => clauseOf(source, shown[0]));
  const quote = quotes.find((text) => !folded(text).includes(folded(subject.name))) ?? quotes[0];
  const change = data.changes.find((line) => line.subject === subject.index);
  const theme = data.subjects[subject.theme]?.name;
  return el("div", { class: "item" }, el("span", { class: "rank" }, rank),
    el("div", {},
      el("div", { class: "heading" },
        el("span", {}, subjectLink(subject), " ", change && el("span", { class: `badge ${change.kind}` }, change.kind === "appeared" ? "new" : change.kind)),
        el("span", {}, el("b", {}, number(complaints)), el("small", {}, ` of ${counted(selection.size, "review")}`))),
      el("small", {}, [theme !== subject.name && theme, subject.effectWords].filter(Boolean).join(" · ")),
      quote && el("q", { dir: "auto" }, quote)));
}

function drawPriorities(selection, lines) {
  put("priorities", effectsNote(selection), lines.length ? paged([...lines.entries()], TOP, ([index, line]) => priorityItem(selection, line, index + 1)) : note("None found."));
}

function drawPlot(selection, lines) {
  byId("plot-section").hidden = !data.rating || !lines.length;
  if (byId("plot-section").hidden) return;
  const plotted = lines.slice(0, PLOTTED);
  put("plot", priorityPlot(plotted, selection, chartWidth("plot")));
  put("plot-key", plotted.map(({ subject }) => el("li", {}, subjectLink(subject), !subject.effect && el("small", {}, " too few ratings to plot"))));
}

function drawChanges(selection) {
  const item = ({ subject, words }) => el("p", { class: "fact" }, subjectLink(data.subjects[subject]), " ", el("span", {}, words));
  const none = hasTrend ? "No complaint clearly rose or fell." : "These reviews have no dates to compare. See the notes below.";
  put("changes", wholeFile(selection), data.changes.length ? paged(data.changes, 3, item) : note(none));
}

function drawDifferences(selection) {
  const item = ({ subject, group, words, more }) => el("p", { class: "fact" }, el("b", {}, group), more ? ", more often: " : ", less often: ",
    subject === null ? "any complaint" : subjectLink(data.subjects[subject], "complaints", group), el("span", {}, words));
  put("differences", wholeFile(selection), data.differences.length ? paged(data.differences, 3, item) : note("None clearly differs from the rest."));
}

function drawTotals(selection) {
  const tile = (value, text) => el("div", { class: "card" }, el("b", {}, value), el("span", { class: "muted" }, text));
  const all = selection.line(data.everything);
  const share = (count) => (selection.size ? ` (${percent(count / selection.size)})` : "");
  const ratings = selection.reviews.map((review) => data.ratingOf[review]).filter((rating) => rating !== null);
  const [detractors, passives, promoters] = Object.values(BANDS).map(([low, high]) => ratings.filter((r) => r >= low && r <= high).length);
  put("totals",
    tile(number(selection.size), "reviews"),
    tile(number(all.complaints), `complain${share(all.complaints)}`),
    tile(number(all.praise), `praise${share(all.praise)}`),
    ratings.length > 0 && tile((sum(ratings) / ratings.length).toFixed(1), "average rating"),
    ratings.length > 0 && data.rating.nps && tile(Math.round((100 * (promoters - detractors)) / ratings.length),
      `NPS: ${counted(promoters, "promoter")}, ${counted(passives, "passive")}, ${counted(detractors, "detractor")}`));
}

function drawAnswers(selection) {
  const lines = priorities(selection);
  drawLead(selection, lines);
  drawPriorities(selection, lines);
  drawChanges(selection);
  drawDifferences(selection);
  drawTotals(selection);
}
