import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Dialog } from "../../ui/Dialog";
import { useLinkTarget, useReport } from "../context";
import { KINDS, type Subject, subjectsOf } from "../model/data";
import { listing } from "../model/quotes";
import { commonest } from "../model/selection";
import { story } from "../model/story";
import { filterWords, NO_DETAIL } from "../model/view";
import { CheckWords } from "./checks";
import { GroupTable } from "./groups";
import { CountLine, PrintedChoice, ViewMenu, ViewSearch } from "./parts";
import { QuoteList } from "./QuoteList";
import { ComplaintTrend } from "./trends";

const VERBS = { complaints: "complain", praise: "praise", requests: "ask" };
const ANY: Partial<Record<string, string>> = {
  complaints: "Any complaint",
  praise: "Any praise",
  requests: "Any request",
};

/** One subject's reviews, in a dialog. */
export function Detail({ subject, children }: { subject: Subject; children: ComponentChildren }) {
  const { data, view, menus, address, selection: outer } = useReport();
  const { about, within, during, look } = view;
  const target = useLinkTarget<HTMLDivElement>(Boolean(look));
  const selection = useMemo(() => {
    const period = data.periods.find(({ first }) => first === during);
    return outer.with({
      ...(within && { group: within }),
      ...(period && { from: period.first, to: period.last, undated: "" }),
    });
  }, [data, outer, within, during]);
  const selections = useMemo(() => [selection], [selection]);
  const shown = useMemo(() => listing(selection, subject, about), [selection, subject, about]);
  const line = selection.line(subject);
  const problems = subjectsOf(data, "problem")
    .filter(({ theme }) => theme === subject.index)
    .map((problem) => selection.line(problem));
  const title = subject === data.everything ? (ANY[about] ?? "Reviews") : subject.name;
  return (
    <Dialog
      id="detail"
      title={title}
      showing={`${subject.id} ${within} ${during}`}
      onClose={() => address.leave(NO_DETAIL)}
    >
      <div id="detail-lead">
        {selection.filtered && (
          <p>
            <b>Only {filterWords(selection.filters, data, menus)}.</b>
          </p>
        )}
        <p>
          {KINDS.filter((kind) => line[kind]).map(
            (kind) => `${selection.outOf(line[kind])} ${VERBS[kind]}. `,
          )}
        </p>
        <CheckWords subject={subject} />
        <p>{story(selection, subject)}</p>
        {commonest(problems, "complaints").map((problem) => (
          <CountLine
            key={problem.subject.id}
            line={problem}
            about="complaints"
            within={within}
            during={during}
          />
        ))}
      </div>
      <div class="controls" ref={target}>
        <ViewMenu name="about" label="Show" />
        <ViewSearch name="look" label="Search these reviews" />
        {children}
      </div>
      <div id="detail-quotes">
        <PrintedChoice name="about" />
        <QuoteList key={`${subject.id} ${about}`} listing={shown} query={look} />
      </div>
      {line.complaints > 0 && data.hasTrend && !during && (
        <>
          <h3>Over time</h3>
          <ComplaintTrend subject={subject} selections={selections} />
        </>
      )}
      {line.complaints > 0 && data.by && !selection.filters.group && (
        <>
          <h3>By {data.by}</h3>
          <GroupTable subjects={[subject]} selection={selection} />
        </>
      )}
    </Dialog>
  );
}
