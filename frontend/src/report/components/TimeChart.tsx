import { Chart, Grid, scale } from "../../ui/chart";
import { Button } from "../../ui/controls";
import { Empty, Note, Table } from "../../ui/layout";
import { useReport } from "../context";
import type { Subject } from "../model/data";
import type { Selection } from "../model/selection";
import type { Point } from "../model/series";
import { endWords } from "../model/view";

const [LEFT, TOP, BOTTOM, HEIGHT] = [48, 10, 190, 215];
const LABEL_WIDTH = 92;

export interface Series {
  selection: Selection;
  points: readonly Point[];
}

interface Props {
  caption: string;
  /** One or two, over the same periods. */
  series: readonly Series[];
  /** The grid's values, from the bottom to the top. */
  steps: readonly number[];
  stepWords(value: number): string;
  /** What a point opens. */
  subject: Subject;
  about: string;
}

const nameOf = ({ selection }: Series) => selection.filters.group || "All";

export function TimeChart({ caption, series, steps, stepWords, subject, about }: Props) {
  const { data, open } = useReport();
  const range = series[0]?.selection;
  if (!range || series.every(({ points }) => !points.length))
    return <Empty>No dated reviews match.</Empty>;
  const periods = [...data.periods.entries()].slice(range.first, range.last + 1);
  const y = scale(steps, BOTTOM, TOP);
  const opener =
    ({ selection }: Series, { period }: Point) =>
    () =>
      open(subject, {
        about,
        within: selection.filters.group,
        during: data.periods[period]?.first ?? "",
      });

  function draw(width: number) {
    const step = (width - LEFT - 12) / periods.length;
    const x = (period: number) => LEFT + step * (period - (range?.first ?? 0) + 0.5);
    // The curve breaks at a period with no reviews.
    const curve = (points: readonly Point[]) =>
      points
        .map(
          ({ period, value }, index) =>
            `${points[index - 1]?.period === period - 1 ? "L" : "M"}${x(period)} ${y(value)}`,
        )
        .join("");
    return (
      <>
        <Grid steps={steps} y={y} left={LEFT} right={width} words={stepWords} />
        {periods
          .filter((_, index) => index % Math.ceil(LABEL_WIDTH / step) === 0)
          .map(([index, period]) => (
            <text x={Math.min(x(index), width - 38)} y={BOTTOM + 20} text-anchor="middle">
              {endWords(data, period, "first")}
            </text>
          ))}
        {series.map((one, index) => (
          <g class={`series-${index}`}>
            <path class="curve" d={curve(one.points)} />
            {one.points.map((point) => (
              // biome-ignore lint/a11y/noStaticElementInteractions: the table below has the same links
              <g key={point.period} class="point" onClick={opener(one, point)}>
                <title>{`${nameOf(one)}, ${data.periods[point.period]?.label}: ${point.words}`}</title>
                <line
                  class="band"
                  x1={x(point.period)}
                  x2={x(point.period)}
                  y1={y(point.interval[0])}
                  y2={y(point.interval[1])}
                />
                <circle cx={x(point.period)} cy={y(point.value)} r={4} />
              </g>
            ))}
          </g>
        ))}
      </>
    );
  }

  const rows = periods.map(([index, { label }]) => ({
    name: label,
    cells: series.map((one) => {
      const point = one.points.find(({ period }) => period === index);
      return (
        <td>
          {point ? (
            <Button class="cell" onClick={opener(one, point)}>
              {point.words}
            </Button>
          ) : (
            "–"
          )}
        </td>
      );
    }),
  }));
  return (
    <div class={about ? undefined : "ratings"}>
      <Note>
        {caption}, by {data.unit}.{" "}
        {series.length > 1 &&
          series.map((one, index) => <span class={`legend series-${index}`}>{nameOf(one)}</span>)}
      </Note>
      <Chart label={`${caption}, over time`} height={HEIGHT}>
        {draw}
      </Chart>
      <details>
        <summary>Show the numbers</summary>
        <Table head={[data.unit ?? "", ...series.map(nameOf)]} rows={rows} />
      </details>
    </div>
  );
}
