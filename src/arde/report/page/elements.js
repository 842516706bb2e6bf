// Building blocks. Review text only ever enters the page as text nodes.

const present = (children) => children.flat(2).filter((child) => child || child === 0);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}
const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
const put = (id, ...children) => byId(id).replaceChildren(...present(children));
const note = (...text) => el("p", { class: "muted" }, ...text);
const button = (classes, onclick, ...children) => el("button", { type: "button", class: classes, onclick }, ...children);
const subjectLink = (subject, about, within) => button("link", () => openSubject(subject, about, within), subject.name);

/** A list that shows `first` items, and more on request. In print it says how many it leaves out. */
function paged(items, first, drawItem) {
  const list = el("div");
  const more = button("button more", () => fill(show(50), { tabindex: -1 }, []).focus());
  const cut = el("p", { class: "muted print-only" });
  function show(count) {
    const added = items.slice(list.childElementCount, list.childElementCount + count).map(drawItem);
    list.append(...added);
    const left = items.length - list.childElementCount;
    more.hidden = cut.hidden = left === 0;
    more.textContent = `Show more (${number(left)} left)`;
    cut.textContent = `${number(left)} more are not printed.`;
    return added[0];
  }
  show(first);
  return el("div", {}, list, more, cut);
}

/** Each row is its name, then its cells. */
function table(head, rows) {
  const header = el("tr", {}, head.map((name) => el("th", { scope: "col" }, name)));
  const body = rows.map(([name, ...cells]) => el("tr", {}, el("th", { scope: "row" }, name), cells));
  return el("div", { class: "scroll", tabindex: 0 }, el("table", {}, el("thead", {}, header), el("tbody", {}, body)));
}
