import { Button } from "../../ui/controls";
import { Card, Empty, Note } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { folded } from "../../ui/search";
import { counted, joined, number } from "../../ui/wording";
import { useLinkTarget, useReport } from "../context";
import { subjectAt, subjectsOf } from "../model/data";
import { isVague, type Line } from "../model/selection";
import { largest } from "../model/statistics";
import { EffectsNote, SubjectLink, ViewMenu, ViewSearch } from "./parts";

const SIDES = ["complaints", "praise"] as const;
type Side = (typeof SIDES)[number];

/** Complaints to the left and praise to the right. Each bar opens its own quotes. */
function DivergingBars({ lines, first }: { lines: readonly Line[]; first: number }) {
  const { data, open } = useReport();
  // One scale for both sides; the axis sits where the two longest bars leave room for each other.
  const most = {
    complaints: largest(lines.map((line) => line.complaints)),
    praise: largest(lines.map((line) => line.praise)),
  };
  const reach = (side: Side) => Math.max(most[side], most.complaints / 2, most.praise / 2, 1);
  const width = (side: Side) => ({ flex: `${reach(side)} 0 56px` });
  const drawLine = (line: Line) => {
    const { subject } = line;
    const tags = [
      subject.general && "general",
      subject.suggested && `suggested ${subject.kind}`,
      subject.checked && "checked",
      subjectAt(data, subject.theme)?.name,
    ];
    return (
      <div class="bar-line" key={subject.id}>
        <span>
          <SubjectLink subject={subject} about={line.complaints ? "complaints" : ""} />{" "}
          <small>{joined(tags, " · ")}</small>
        </span>
        <span class="diverging">
          {SIDES.map((side) => (
            <Button
              class={`side ${side}`}
              style={width(side)}
              aria-label={`${subject.name}, ${side}: ${counted(line[side], "review")}`}
              onClick={() => open(subject, { about: side })}
            >
              <i class="bar" style={{ "--share": line[side] / reach(side) }} />
              {number(line[side])}
            </Button>
          ))}
        </span>
        <small class="effect">{subject.effectWords}</small>
      </div>
    );
  };
  return (
    <>
      <div class="bar-line head">
        <span />
        <span class="diverging">
          <span class="side" style={width("complaints")}>
            ◀ complain
          </span>
          <span class="side" style={width("praise")}>
            praise ▶
          </span>
        </span>
        <span class="effect">{data.rating && "those who complain rate"}</span>
      </div>
      <Paged items={lines} first={first}>
        {drawLine}
      </Paged>
    </>
  );
}

export function Bars() {
  const { data, view, selection } = useReport();
  const target = useLinkTarget(Boolean(view.find) && !view.search && !view.kind);
  const side = view.order ? "praise" : "complaints";
  const wanted = folded(view.find).trim();
  const lines = subjectsOf(data, view.list || "theme")
    .filter(({ name }) => folded(name).includes(wanted))
    .map((subject) => selection.line(subject))
    .filter((line) => line.complaints + line.praise || !(view.list || selection.filtered))
    .sort((a, b) => Number(isVague(a)) - Number(isVague(b)) || b[side] - a[side]);
  const controls = (
    <>
      <ViewMenu name="list" label="Show" />
      <ViewMenu name="order" label="Order" />
      <ViewSearch name="find" label="Find by name" />
    </>
  );
  const hint = (
    <>
      Each number counts reviews. <span class="screen-only">Select a bar to read them.</span>
    </>
  );
  return (
    <Card
      title={`Every ${view.list || "theme"}`}
      id="bars"
      hint={hint}
      controls={controls}
      ref={target}
    >
      <EffectsNote />
      {view.find && <Note>Only names with “{view.find}”.</Note>}
      {lines.length ? (
        <DivergingBars key={view.list} lines={lines} first={view.list ? 20 : 30} />
      ) : (
        <Empty>Nothing matches.</Empty>
      )}
    </Card>
  );
}
