// The first screen: what to fix, what changed, and for whom.

import { useMemo } from "preact/hooks";
import { Badge, Card, Empty } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { folded } from "../../ui/search";
import { counted, joined, number } from "../../ui/wording";
import { useReport } from "../context";
import { subjectAt } from "../model/data";
import { clauseOf, listing } from "../model/quotes";
import type { Line } from "../model/selection";
import { largest } from "../model/statistics";
import { story } from "../model/story";
import { CheckBadge, CheckWords } from "./checks";
import { EffectsNote, SubjectLink } from "./parts";

const WHOLE_FILE = "From all reviews, whatever the filters.";
const CHANGE_WORDS: Partial<Record<string, string>> = {
  appeared: "new",
  rose: "rose",
  fell: "fell",
};

export function Lead() {
  const { data, selection } = useReport();
  const [worst] = selection.priorities();
  const complaining = selection.line(data.everything).complaints;
  return (
    <section class="card lead" id="lead" aria-live="polite">
      {worst ? (
        <>
          <h2>
            <span class="eyebrow">Fix first: </span>
            <SubjectLink subject={worst.subject} />
          </h2>
          <p>
            <b>{selection.outOf(worst.complaints)}</b> complain of it.{" "}
            {story(selection, worst.subject)}
          </p>
          <CheckWords subject={worst.subject} />
        </>
      ) : complaining ? (
        <>
          <h2>No single problem stands out</h2>
          <p>
            {selection.outOf(complaining)} complain, but in general terms or each of something else.
            Their quotes are below.
          </p>
        </>
      ) : (
        <h2>{selection.size ? "No complaints were found" : "There are no reviews to show"}</h2>
      )}
    </section>
  );
}

function Priority({ line, rank, most }: { line: Line; rank: number; most: number }) {
  const { data, selection } = useReport();
  const { subject, complaints } = line;
  const quote = useMemo(() => {
    const clauses = listing(selection, subject, "complaints")
      .quotes.slice(0, 3)
      .flatMap(({ review, shown: [finding] }) => (finding ? clauseOf(review, finding) : []));
    return clauses.find((text) => !folded(text).includes(folded(subject.name))) ?? clauses[0];
  }, [selection, subject]);
  const change =
    CHANGE_WORDS[data.changes.find((each) => each.subject === subject.index)?.kind ?? ""];
  const theme = subjectAt(data, subject.theme)?.name;
  return (
    <div class="row priority">
      <span class="rank">{rank}</span>
      <div>
        <SubjectLink subject={subject} />{" "}
        {change && <Badge tone={change === "fell" ? "positive" : "negative"}>{change}</Badge>}{" "}
        {subject.suggested && <Badge>suggested</Badge>} <CheckBadge subject={subject} />
        <small>{joined([theme !== subject.name && theme, subject.effectWords], " · ")}</small>
      </div>
      <div class="reach">
        <b>{number(complaints)}</b>
        <small> of {counted(selection.size, "review")}</small>
        <i class="meter" style={{ "--share": complaints / most }} />
      </div>
      {quote && <q dir="auto">{quote}</q>}
    </div>
  );
}

export function Priorities() {
  const { data, selection } = useReport();
  const lines = selection.priorities();
  const most = largest(lines.map((line) => line.complaints));
  return (
    <Card title="What to fix" id="priorities" hint={data.ranking}>
      <EffectsNote />
      {!lines.length && <Empty>None found.</Empty>}
      <Paged items={lines} first={5}>
        {(line, index) => (
          <Priority key={line.subject.id} line={line} rank={index + 1} most={most} />
        )}
      </Paged>
    </Card>
  );
}

export function Changes() {
  const { data, selection } = useReport();
  const none = data.hasTrend
    ? "No complaint clearly rose or fell."
    : "These reviews have no dates to compare. See the notes below.";
  return (
    <Card title="What changed" id="changes" hint={selection.filtered && WHOLE_FILE}>
      {!data.changes.length && <Empty>{none}</Empty>}
      <Paged items={data.changes} first={3}>
        {(change) => {
          const subject = subjectAt(data, change.subject);
          return (
            <p class="row fact">
              {subject && <SubjectLink subject={subject} />} <span>{change.words}</span>
            </p>
          );
        }}
      </Paged>
    </Card>
  );
}

export function Differences() {
  const { data, selection } = useReport();
  if (!data.by) return null;
  return (
    <Card
      title={`Which ${data.by} differs`}
      id="differences"
      hint={selection.filtered && WHOLE_FILE}
    >
      {!data.differences.length && <Empty>None clearly differs from the rest.</Empty>}
      <Paged items={data.differences} first={3}>
        {({ subject, group, words, more }) => (
          <p class="row fact">
            <b>{group}</b>, {more ? "more" : "less"} often:{" "}
            <SubjectLink subject={subjectAt(data, subject) ?? data.everything} within={group} />
            <span>{words}</span>
          </p>
        )}
      </Paged>
    </Card>
  );
}
