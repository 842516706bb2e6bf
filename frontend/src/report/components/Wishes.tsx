import { Card, Empty } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { useReport } from "../context";
import type { Kind } from "../model/content";
import { subjectsOf } from "../model/data";
import { commonest, isVague } from "../model/selection";
import { CountLine } from "./parts";

function Commonest({ title, among, about }: { title: string; among: string; about: Kind }) {
  const { data, selection } = useReport();
  const all = subjectsOf(data, among).map((subject) => selection.line(subject));
  const lines = commonest(
    all.filter((line) => !isVague(line)),
    about,
  );
  return (
    <Card title={title} id={about}>
      {!lines.length && <Empty>None found.</Empty>}
      <Paged items={lines} first={5}>
        {(line) => <CountLine key={line.subject.id} line={line} about={about} />}
      </Paged>
    </Card>
  );
}

export function Wishes() {
  return (
    <div class="pair">
      <Commonest title="What they ask for" among="request" about="requests" />
      <Commonest title="What they praise" among="theme" about="praise" />
    </div>
  );
}
