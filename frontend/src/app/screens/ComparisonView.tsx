import { useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { Badge, Card, Empty, Note } from "../../ui/layout";
import { Paged } from "../../ui/Paged";
import { counted, fixed, joined, number, percent, signed } from "../../ui/wording";
import type { ComparedProblem, Comparison, Gap, QuoteQuery, Side } from "../api/types";
import { change } from "../format";
import { Modal } from "../parts/dialogs";
import { QuoteLine, useQuotes } from "../parts/quotes";
import { Loaded } from "../parts/states";

interface Opened {
  title: string;
  query: QuoteQuery;
}

const nameOf = ({ problem, theme }: ComparedProblem) => problem ?? `${theme}: other complaints`;

function SideQuotes({ title, query, onClose }: Opened & { onClose(): void }) {
  const { load, more } = useQuotes(query);
  return (
    <Modal id="side-quotes" title={title} onClose={onClose}>
      <Loaded load={load} words="Fetching the quotes…">
        {({ quotes, reviews }) => (
          <>
            <p class="count">{counted(reviews, "review")}</p>
            {quotes.map((quote) => (
              <QuoteLine key={quote.finding} quote={quote} within={query.id} />
            ))}
            {more}
          </>
        )}
      </Loaded>
    </Modal>
  );
}

function SideCard({ side, letter, inShares }: { side: Side; letter: string; inShares: boolean }) {
  const { reviews, complaining, rating, nps } = side;
  const figures = [
    [number(reviews), "reviews"],
    [percent(complaining / (reviews || 1)), "complain"],
    rating !== null &&
      (inShares ? [percent(rating), "good ratings"] : [fixed(rating, 2), "average rating"]),
    nps !== null && [signed(nps), "NPS"],
  ];
  return (
    <section class={`card side-card side-${letter}`}>
      <h2 dir="auto">{side.name}</h2>
      <div class="figures">
        {figures.map(
          (figure) =>
            figure && (
              <p>
                <b>{figure[0]}</b> <small>{figure[1]}</small>
              </p>
            ),
        )}
      </div>
    </section>
  );
}

function gapWords(measure: string, gap: Gap, words: (value: number) => string, mixed: boolean) {
  const parts = [
    `the complaints below account for ${words(gap.problems)}`,
    mixed && `the mix of reviews for ${words(gap.mix)}`,
    `and ${words(gap.rest)} is not explained`,
  ];
  return (
    <p>
      <b>
        {measure} differs by {words(gap.gap)}
      </b>
      {gap.clear ? "" : ", which may be chance"}. Of that, {joined(parts, ", ")}.
    </p>
  );
}

export function ComparisonView({ comparison }: { comparison: Comparison }) {
  const { a, b, problems, rating, nps, held_equal: held } = comparison;
  const [opened, setOpened] = useState<Opened | null>(null);
  const inShares = comparison.scale?.unit === "share";
  const points = (value: number) => (inShares ? `${change(100 * value, 1)}%` : change(value, 2));
  const most = Math.max(0, ...problems.flatMap((line) => [line.share_a, line.share_b]));

  function bar(line: ComparedProblem, letter: "a" | "b") {
    const [rows, share] = [line[`rows_${letter}`], line[`share_${letter}`]];
    const title = `${nameOf(line)}, in ${comparison[letter].name}`;
    const query: QuoteQuery = { id: line.id, unplaced: !line.problem, kind: "complaint", rows };
    return (
      <Button
        class={`share side-${letter}`}
        aria-label={`${title}: ${counted(rows.length, "review")}, ${percent(share)}`}
        disabled={!rows.length}
        onClick={() => setOpened({ title, query })}
      >
        <i style={{ "--share": share / (most || 1) }} />
        {percent(share)} <small>({number(rows.length)})</small>
      </Button>
    );
  }
  const legend = (
    <>
      <small class="swatch side-a">{a.name}</small>
      <small class="swatch side-b">{b.name}</small>
    </>
  );
  return (
    <div class="stack">
      <div class="pair">
        <SideCard side={a} letter="a" inShares={inShares} />
        <SideCard side={b} letter="b" inShares={inShares} />
      </div>
      {rating && (
        <Card
          title="What explains the gap"
          hint={`${b.name} less ${a.name}. These are associations, not what a fix would gain.`}
        >
          {gapWords("The rating", rating, points, held.length > 0)}
          {nps && gapWords("The NPS", nps, (value) => change(value, 0), held.length > 0)}
        </Card>
      )}
      <Card
        title="What they complain of"
        id="compared"
        hint="The share of each side’s reviews. Select a bar to read its quotes."
        controls={legend}
      >
        {!problems.length && <Empty>Neither side has a complaint to compare.</Empty>}
        <Paged items={problems} first={12}>
          {(line) => (
            <div key={line.id} class="row compared">
              <div>
                <b dir="auto">{nameOf(line)}</b>
                <small class="quote-facts">{line.problem && line.theme}</small>
              </div>
              <div>
                {bar(line, "a")}
                {bar(line, "b")}
              </div>
              <div>
                {line.clear ? (
                  <Badge tone={line.difference > 0 ? "negative" : "positive"}>
                    {change(100 * line.difference, 0)} points
                  </Badge>
                ) : (
                  <small>may be chance</small>
                )}
                {line.rating_part !== null && (
                  <small class="quote-facts">{points(line.rating_part)} of the rating gap</small>
                )}
              </div>
            </div>
          )}
        </Paged>
      </Card>
      <div>
        {held.length > 0 && <Note>Differences hold the mix of {held.join(" and ")} equal.</Note>}
        {comparison.notes.map((note) => (
          <Note key={note}>{note}</Note>
        ))}
      </div>
      {opened && <SideQuotes {...opened} onClose={() => setOpened(null)} />}
    </div>
  );
}
