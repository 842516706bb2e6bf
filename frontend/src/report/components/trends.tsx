import { useMemo } from "preact/hooks";
import { percentStep, ticks } from "../../ui/chart";
import { Card, Note } from "../../ui/layout";
import { useReport } from "../context";
import type { Subject } from "../model/data";
import type { Selection } from "../model/selection";
import { ratingPoints, sharePoints } from "../model/series";
import { largest, smallest } from "../model/statistics";
import { ViewMenu } from "./parts";
import { TimeChart } from "./TimeChart";

interface Props {
  selections: readonly Selection[];
}

export function ComplaintTrend({ subject, selections }: Props & { subject: Subject }) {
  const series = useMemo(
    () => selections.map((selection) => ({ selection, points: sharePoints(selection, subject) })),
    [selections, subject],
  );
  const most = largest(series.flatMap(({ points }) => points.map(({ value }) => value)));
  const what =
    subject.kind === "everything" ? "any complaint" : `a complaint about “${subject.name}”`;
  return (
    <TimeChart
      caption={`Share of reviews with ${what}`}
      series={series}
      steps={ticks(0, Math.min(1, Math.max(0.01, 1.3 * most)))}
      stepWords={percentStep}
      subject={subject}
      about="complaints"
    />
  );
}

function RatingTrend({ selections }: Props) {
  const { data, view } = useReport();
  const asNps = view.score === "nps";
  const series = useMemo(
    () => selections.map((selection) => ({ selection, points: ratingPoints(selection, asNps) })),
    [selections, asNps],
  );
  const bands = data.rating?.bands ?? [];
  const [least, most] = asNps
    ? [-100, 100]
    : [smallest(bands.map(({ low }) => low)), largest(bands.map(({ high }) => high))];
  const ends = series.flatMap(({ points }) => points.flatMap(({ interval }) => interval));
  const steps = ends.length
    ? ticks(Math.max(least, smallest(ends)), Math.min(most, largest(ends)))
    : [];
  const lowIsBest = !data.rating?.higher_is_better;
  const isShare = data.rating?.unit === "share";
  const average = isShare ? "Share of ratings that are good" : "Average rating";
  return (
    <TimeChart
      caption={
        asNps ? "NPS" : `${average}${lowIsBest ? " (lower is better, and is drawn higher)" : ""}`
      }
      series={series}
      steps={lowIsBest ? steps.reverse() : steps}
      stepWords={isShare ? percentStep : String}
      subject={data.everything}
      about=""
    />
  );
}

export function Trends() {
  const { data, view, selection } = useReport();
  const { line, versus } = view;
  const selections = useMemo(
    () => [
      line ? selection.with({ group: line }) : selection,
      ...(versus ? [selection.with({ group: versus })] : []),
    ],
    [selection, line, versus],
  );
  if (!data.hasTrend) return null;
  const controls = data.by && (
    <>
      <ViewMenu name="line" label="For" />
      <ViewMenu name="versus" label="Against" />
    </>
  );
  return (
    <Card title="Over time" controls={controls}>
      {line && !versus && <Note>Only {line}.</Note>}
      <div class={data.rating ? "pair trends" : undefined}>
        <div id="trend-chart">
          <div class="chart-head">
            <h3>Complaints</h3>
            <div class="controls">
              <ViewMenu name="trend" label="Show" />
            </div>
          </div>
          <ComplaintTrend
            subject={data.byId.get(view.trend) ?? data.everything}
            selections={selections}
          />
        </div>
        {data.rating && (
          <div id="rating-chart">
            <div class="chart-head">
              <h3>Rating</h3>
              {data.rating.nps && (
                <div class="controls">
                  <ViewMenu name="score" label="Show" />
                </div>
              )}
            </div>
            <RatingTrend selections={selections} />
          </div>
        )}
      </div>
    </Card>
  );
}
