// The view: every choice that the reader has made. An empty value is the default.

import type { Choices } from "../../ui/address";
import type { Option } from "../../ui/controls";
import { joined, spell } from "../../ui/wording";
import type { Period } from "./content";
import { type Data, subjectsOf } from "./data";

export const NO_DETAIL = { open: "", about: "", within: "", during: "", look: "" };
export const NO_FILTERS = { group: "", from: "", to: "", undated: "", rating: "" };
const DEFAULTS = {
  ...NO_FILTERS,
  ...NO_DETAIL,
  list: "",
  order: "",
  find: "",
  trend: "",
  line: "",
  versus: "",
  score: "",
  kind: "",
  search: "",
};

export type Filters = typeof NO_FILTERS;
export type View = typeof DEFAULTS;
export type Menus = ReturnType<typeof menusOf>;

const options = (labels: Record<string, string>): Option[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));
const named = (names: readonly string[]): Option[] =>
  names.map((name) => ({ value: name, label: name }));

/** A period as one end of a range. Weeks have no names, so they give their first or last day. */
export const endWords = (data: Data, period: Period, end: "first" | "last") =>
  data.unit === "week" ? spell(period[end]) : period.label;

/** What each menu offers. */
export function menusOf(data: Data) {
  const groups = named(data.groups.filter(Boolean));
  const ends = (end: "first" | "last") =>
    data.periods.map(
      (period): Option => ({ value: period[end], label: endWords(data, period, end) }),
    );
  const kinds = options({
    "": "All reviews",
    complaints: "Complaints",
    praise: "Praise",
    requests: "Requests",
  });
  const trends = [...subjectsOf(data, "theme"), ...subjectsOf(data, "problem")]
    .filter((subject) => subject.complaints.length)
    .map(({ id, name }) => ({ value: id, label: name }));
  return {
    group: [...options({ "": "All" }), ...groups],
    from: [...options({ "": "the start" }), ...ends("first")],
    to: [...ends("last"), ...options({ "": "the end" })],
    rating: [...options({ "": "All" }), ...named(data.rating?.bands.map(({ name }) => name) ?? [])],
    list: options({ "": "Themes", problem: "Problems", aspect: "Aspects" }),
    order: options({ "": "Most complaints", praise: "Most praise" }),
    trend: [...options({ "": "any complaint" }), ...trends],
    line: [...options({ "": "everything shown" }), ...groups],
    versus: [...options({ "": "nothing" }), ...groups],
    score: options({ "": "Average rating", ...(data.rating?.nps && { nps: "NPS" }) }),
    kind: [
      ...kinds,
      ...options({ silent: "No opinion found" }),
      ...options(data.rows.unreadable ? { unread: "Left out for their language" } : {}),
    ],
    about: kinds,
  };
}

/** The view that these choices ask for, less any value that this report does not have. */
export function viewOf(choices: Choices, data: Data, menus: Menus): View {
  const offered: Partial<Record<string, Option[]>> = {
    ...menus,
    within: menus.group,
    during: menus.from,
  };
  const view = { ...DEFAULTS };
  for (const key of Object.keys(view) as (keyof View)[]) {
    const value = choices[key] ?? "";
    if (offered[key]?.some((option) => option.value === value) ?? true) view[key] = value;
  }
  if (!data.byId.has(view.open)) view.open = "";
  if (view.to < view.from) view.to = "";
  return view;
}

export const labelOf = (menu: readonly Option[], chosen: string) =>
  menu.find(({ value }) => value === chosen)?.label ?? "";

/** The filters in words, for print and for the dialog, which hides the menus. */
export function filterWords(
  { group, from, to, rating }: Filters,
  data: Data,
  menus: Menus,
): string {
  const ends = new Set([labelOf(menus.from, from), labelOf(menus.to, to)]);
  return joined(
    [
      group && `${data.by} ${group}`,
      (from || to) && [...ends].join(" to "),
      rating && `rating ${rating}`,
    ],
    ", ",
  );
}
