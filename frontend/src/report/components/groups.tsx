import type { ComponentChildren } from "preact";
import { Button } from "../../ui/controls";
import { Card, Table } from "../../ui/layout";
import { counted, number, percent } from "../../ui/wording";
import { useReport } from "../context";
import type { Subject } from "../model/data";
import { type Selection, split } from "../model/selection";
import { wilson } from "../model/statistics";

/** The reviews in each group that complain of each subject; darker is a larger share. */
export function GroupTable({
  subjects,
  selection,
}: {
  subjects: readonly Subject[];
  selection: Selection;
}) {
  const { data, view, open } = useReport();
  const tally = (reviews: readonly number[]) =>
    split(reviews, data.groupOf, data.groups.length).map(({ length }) => length);
  const sizes = tally(selection.reviews);
  const counts = subjects.map((subject) => tally(selection.of(subject.complaints)));
  const rows = data.groups.flatMap((name, group) => {
    const size = sizes[group] ?? 0;
    if (!size) return [];
    const ranked = size >= data.leastGroup;
    const link = (subject: Subject, about: string, label: string, figures: ComponentChildren) => (
      <Button
        class="cell"
        aria-label={`${name}: ${label}`}
        onClick={() => open(subject, { about, within: name, during: view.during })}
      >
        {figures}
      </Button>
    );
    const cells = subjects.map((subject, column) => {
      const hits = counts[column]?.[group] ?? 0;
      // Shaded by the interval's lower end, so that one complaint out of one does not shout.
      const heat = ranked && hits ? Math.sqrt(wilson(hits, size)[0]) : 0;
      const figures = (
        <>
          <b>{number(hits)}</b>
          {ranked && <small> ({percent(hits / size)})</small>}
        </>
      );
      return (
        <td class="heat" style={{ "--heat": heat }}>
          {hits
            ? link(
                subject,
                "complaints",
                `${subject.name}, ${number(hits)} of ${number(size)}`,
                figures,
              )
            : "–"}
        </td>
      );
    });
    return {
      name,
      cells: [
        <td>{link(data.everything, "", counted(size, "review"), number(size))}</td>,
        ...cells,
      ],
    };
  });
  return (
    <Table head={[data.by ?? "", "reviews", ...subjects.map(({ name }) => name)]} rows={rows} />
  );
}

export function Comparison() {
  const { data, selection } = useReport();
  if (!data.by) return null;
  const worst = selection
    .priorities()
    .slice(0, 6)
    .map(({ subject }) => subject);
  return (
    <Card
      title={`By ${data.by}`}
      id="compare"
      hint="Reviews that complain, and their share of each line's reviews."
    >
      <GroupTable subjects={[data.everything, ...worst]} selection={selection} />
    </Card>
  );
}
