// The charts. Each takes a Selection, and counts reviews.

const label = (x, y, text, anchor = "middle") => shape("text", { x, y, "text-anchor": anchor }, text);

/** Round steps from 0 that reach `most`. */
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = power * [1, 2, 5, 10].find((factor) => most / (power * factor) <= 5);
  return Array.from({ length: Math.ceil(most / step - 1e-9) + 1 }, (_, index) => index * step);
}

function tags({ theme, general, suggested }) {
  return [general && "general", suggested && "suggested theme", data.subjects[theme]?.name].filter(Boolean).join(" · ");
}

/** Complaints to the left and praise to the right. Each bar opens its own quotes. */
function divergingBars(lines, first) {
  if (!lines.length) return note("Nothing matches.");
  // One scale for both sides; the axis sits where the two longest bars leave room for each other.
  const most = { complaints: largest(lines.map((l) => l.complaints)), praise: largest(lines.map((l) => l.praise)) };
  const reach = (kind) => Math.max(most[kind], most.complaints / 2, most.praise / 2, 1);
  const width = (kind) => ({ style: `flex: ${reach(kind)} 0 56px` });
  const bar = (line, kind) => fill(
    button(`side ${kind}`, () => openSubject(line.subject, kind),
      el("i", { class: "bar", style: `--share: ${line[kind] / reach(kind)}` }), number(line[kind])),
    { ...width(kind), "aria-label": `${line.name}, ${kind}: ${counted(line[kind], "review")}` }, []);
  const head = el("div", { class: "line head" }, el("span"),
    el("span", { class: "diverging" },
      el("span", { class: "side", ...width("complaints") }, "◀ complain"),
      el("span", { class: "side", ...width("praise") }, "praise ▶")),
    el("span", { class: "effect" }, data.rating && "those who complain rate"));
  const drawLine = (line) => el("div", { class: "line" },
    el("span", {}, subjectLink(line.subject, line.complaints ? "complaints" : ""), " ", el("small", {}, tags(line.subject))),
    el("span", { class: "diverging" }, bar(line, "complaints"), bar(line, "praise")),
    el("small", { class: "effect" }, line.subject.effectWords));
  return el("div", {}, head, paged(lines, first, drawLine));
}

/** Reach against effect. `lines` are in order of priority, and are numbered so. */
function priorityPlot(lines, selection, width) {
  const points = lines.map((line, index) => ({ ...line, rank: index + 1 })).filter((line) => line.subject.effect);
  if (!points.length) return note("Too few rated reviews share a problem.");
  const [left, right, top, bottom] = [44, width - 24, 26, 300];
  const shares = ticks(largest(points.map((point) => point.complaints / selection.size)) * 1.05);
  const harms = ticks(Math.max(0.5, largest(points.map((point) => harm(point.subject.effect.points))) * 1.15));
  const x = (share) => left + ((right - left) * share) / shares.at(-1);
  const y = (value) => bottom - (bottom - top) * Math.min(1, Math.max(0, value / harms.at(-1)));
  const placed = [];
  const drawPoint = ({ subject, complaints, rank }) => {
    const height = y(harm(subject.effect.points));
    let at = x(complaints / selection.size);
    // A point that would hide another steps aside.
    while (placed.some(([across, up]) => Math.hypot(across - at, up - height) < 17)) at -= 3;
    placed.push([at, height]);
    return shape("g", { class: "point", onclick: () => openSubject(subject) },
      shape("title", {}, `${subject.name}: ${selection.outOf(complaints)}, ${subject.effectWords}`),
      shape("line", { class: "band", x1: at, x2: at, y1: y(harm(subject.effect.low)), y2: y(harm(subject.effect.high)) }),
      shape("circle", { cx: at, cy: height, r: 10 }), label(at, height + 4, rank));
  };
  return shape("svg", { viewBox: `0 0 ${width} 345`, role: "img", "aria-label": "Each problem's reach and effect" },
    harms.map((value) => [shape("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      label(left - 14, y(value) + 4, value.toFixed(1), "end")]),
    shares.map((share) => label(x(share), bottom + 20, `${Number((100 * share).toFixed(2))}%`)),
    label(0, 12, `↑ ${data.rating.unit}s worse`, "start"), label(right, bottom + 40, "share of reviews that complain →", "end"),
    points.map(drawPoint).reverse());
}

function trendPoints(subject, selection) {
  const sizes = tally(selection.reviews, data.periodOf, data.periods);
  const hits = tally(selection.of(subject.complaints), data.periodOf, data.periods);
  return sizes.map((size, period) => ({ period, size, hits: hits[period] })).filter((point) => point.size)
    .map((point) => ({ ...point, share: point.hits / point.size, interval: wilson(point.hits, point.size) }));
}

/** A subject's share of reviews by period, for one or two [name, selection] pairs. */
function trendChart(subject, selections, width) {
  const series = selections.map(([name, selection]) => ({ name, points: trendPoints(subject, selection) }));
  const all = series.flatMap((one) => one.points);
  if (!all.length) return note("No dated reviews match.");
  const [left, top, bottom] = [46, 10, 190];
  const { first, last } = selections[0][1];
  const step = (width - left - 12) / (last - first + 1);
  const shares = ticks(Math.min(1, Math.max(0.01, 1.3 * largest(all.map((point) => point.share)))));
  const x = (period) => left + step * (period - first + 0.5);
  const y = (share) => bottom - (bottom - top) * Math.min(1, share / shares.at(-1));
  const drawSeries = ({ name, points }, index) => shape("g", { class: `series-${index}` },
    // The curve breaks at a period with no reviews.
    shape("path", { class: "curve", d: points.map((p, i) => `${points[i - 1]?.period === p.period - 1 ? "L" : "M"}${x(p.period)} ${y(p.share)}`).join("") }),
    points.map(({ period, hits, size, share, interval }) => shape("g", {},
      shape("title", {}, `${name}, ${data.periods[period]}: ${number(hits)} of ${counted(size, "review")}`),
      shape("line", { class: "band", x1: x(period), x2: x(period), y1: y(interval[0]), y2: y(interval[1]) }),
      shape("circle", { cx: x(period), cy: y(share), r: 3.5 }))));
  const periods = [...data.periods.keys()].slice(first, last + 1);
  const cell = (point) => el("td", {}, point ? `${number(point.hits)} of ${number(point.size)}` : "–");
  return el("div", {},
    note(`Share of reviews with ${subject.key ? `a complaint about “${subject.name}”` : "any complaint"}, by ${data.unit}. `,
      series.length > 1 && series.map(({ name }, index) => el("span", { class: `legend series-${index}` }, name))),
    shape("svg", { viewBox: `0 0 ${width} 215`, role: "img", "aria-label": "Share of reviews that complain, over time" },
      shares.map((share) => [shape("line", { class: "grid", x1: left, x2: width, y1: y(share), y2: y(share) }),
        label(left - 6, y(share) + 4, `${Number((100 * share).toFixed(2))}%`, "end")]),
      periods.filter((_, index) => index % Math.ceil(80 / step) === 0)
        .map((period) => label(Math.min(x(period), width - 36), bottom + 19, data.periods[period])),
      series.map(drawSeries)),
    el("details", {}, el("summary", {}, "Show the numbers"), table(["", ...series.map((one) => one.name)],
      periods.map((period) => [data.periods[period], series.map((one) => cell(one.points.find((p) => p.period === period)))]))));
}

/** The reviews in each group that complain of each subject; darker is a larger share. */
function groupTable(subjects, selection) {
  const sizes = tally(selection.reviews, data.groupOf, data.groups);
  const groups = [...sizes.keys()].filter((group) => sizes[group]);
  const counts = subjects.map((subject) => tally(selection.of(subject.complaints), data.groupOf, data.groups));
  const cell = (subject, hits, group) => {
    const ranked = sizes[group] >= data.leastGroup;
    // Shaded by the interval's lower end, so that one complaint out of one does not shout.
    const shade = ranked ? 70 * Math.sqrt(wilson(hits, sizes[group])[0]) : 0;
    const figures = hits ? [el("b", {}, number(hits)), ranked && el("small", {}, ` (${percent(hits / sizes[group])})`)] : "–";
    const open = () => openSubject(subject, "complaints", data.groups[group]);
    return el("td", { style: `background: rgb(224 110 40 / ${shade}%)` }, subject.key && hits ? button("cell", open, figures) : figures);
  };
  return table([data.by, "reviews", ...subjects.map((subject) => subject.name)], groups.map((group) => [
    data.groups[group], el("td", {}, number(sizes[group])), subjects.map((subject, i) => cell(subject, counts[i][group], group)),
  ]));
}
