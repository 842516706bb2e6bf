// The view: every choice that the reader has made. The address holds it, and the page is drawn from it.

const PRISTINE = document.documentElement.cloneNode(true);
const FILTERS = ["group", "from", "to", "undated", "rating"];
const CLOSED = { open: "", about: "", within: "", look: "" };
const named = (names) => names.map((name) => [name, name]);
const QUOTE_KINDS = [["", "All reviews"], ["complaints", "Complaints"], ["praise", "Praise"], ["requests", "Requests"]];
const trendSubjects = [...subjectsOf("theme"), ...subjectsOf("problem")].filter((subject) => subject.complaints.length);

/** Each menu's [value, label] pairs. The empty value is the default. */
const CHOICES = {
  group: [["", "All"], ...named(data.groups)],
  from: [["", "the start"], ...named(data.periods)],
  to: [["", "the end"], ...named(data.periods)],
  rating: [["", "All"], ...named([...(data.rating?.nps ? Object.keys(BANDS) : []), ...ratingValues.map(String)])],
  list: [["", "Themes"], ["problem", "Problems"], ["aspect", "Aspects"]],
  order: [["", "Most complaints"], ["praise", "Most praise"]],
  trend: [["", "any complaint"], ...trendSubjects.map((subject) => [subject.key, subject.name])],
  line: [["", "everything shown"], ...named(data.groups)],
  versus: [["", "nothing"], ...named(data.groups)],
  kind: [...QUOTE_KINDS, ["silent", "No opinion found"]],
  about: QUOTE_KINDS,
};
const ALLOWED = { ...CHOICES, within: CHOICES.group, open: data.subjects.map((subject) => [subject.key]) };
const KEYS = [...Object.keys(ALLOWED), "undated", "find", "search", "look"];

/** The view in the address, less any value that this report does not have. */
function readView() {
  const given = new URLSearchParams(location.hash.slice(1));
  const valid = (key, value) => !ALLOWED[key] || ALLOWED[key].some(([allowed]) => allowed === value);
  return Object.fromEntries(KEYS.map((key) => [key, valid(key, given.get(key)) ? (given.get(key) ?? "") : ""]));
}

const encodeView = (view) => new URLSearchParams(Object.entries(view).filter(([, value]) => value)).toString();

/** Change the view. Back undoes the change, unless it only amends the present step. */
function go(changes, { amend = false } = {}) {
  const view = { ...readView(), ...changes };
  const [first, last] = [view.from, view.to].map((period) => data.periods.indexOf(period));
  if (view.to && first > last) view.from = view.to = changes.from ?? changes.to;
  if (amend) history.replaceState(history.state, "", `#${encodeView(view)}`);
  else history.pushState({ opened: Boolean(changes.open) }, "", `#${encodeView(view)}`);
  draw();
}

function openSubject(subject, about = "complaints", within = "") {
  go({ ...CLOSED, open: subject.key, about, within }, { amend: Boolean(readView().open) });
}

function closeSubject() {
  if (history.state?.opened) history.back();
  else go(CLOSED, { amend: true });
}

/** The filters in words, for print and for the dialog, which hides the menus. */
function filterWords({ group, from, to, rating }) {
  const dates = (from || to) && `${from || "the start"} to ${to || "the end"}`;
  return [group && `${data.by} ${group}`, dates, rating && `rating ${rating}`].filter(Boolean).join(", ");
}

function download(name, type, content) {
  const link = el("a", { download: name, href: URL.createObjectURL(new Blob([content], { type })) });
  link.click();
  URL.revokeObjectURL(link.href);
}

function saveCopy() {
  PRISTINE.dataset.view = encodeView(readView());
  download("report-view.html", "text/html", `<!doctype html>\n${PRISTINE.outerHTML}`);
}
