import { Chart, Grid, percentStep, scale, ticks } from "../../ui/chart";
import { Card, Empty } from "../../ui/layout";
import { fixed } from "../../ui/wording";
import { useReport } from "../context";
import { harm } from "../model/data";
import type { Line } from "../model/selection";
import { largest } from "../model/statistics";
import { SubjectLink } from "./parts";

const PLOTTED = 10;
const [LEFT, TOP, BOTTOM, HEIGHT] = [48, 30, 290, 335];
const RADIUS = 10;

/** Reach against effect. `lines` are in order of priority, and are numbered so. */
function Points({ lines }: { lines: readonly Line[] }) {
  const { data, selection, open } = useReport();
  const points = lines.flatMap(({ subject, complaints }, index) =>
    subject.effect ? { subject, complaints, effect: subject.effect, rank: index + 1 } : [],
  );
  if (!points.length) return <Empty>Too few rated reviews share a problem.</Empty>;
  const shares = ticks(
    0,
    1.05 * largest(points.map(({ complaints }) => complaints / selection.size)),
  );
  const harms = points.map(({ effect }) => harm(data, effect.points));
  const steps = ticks(0, 1.15 * largest(harms.map(Math.abs)));
  const y = scale(steps, BOTTOM, TOP);
  const isShare = data.rating?.unit === "share";

  function draw(width: number) {
    const right = width - 24;
    const x = scale(shares, LEFT, right);
    const placed: [number, number][] = [];
    const marks = points.map(({ subject, complaints, effect, rank }) => {
      const height = y(harm(data, effect.points));
      let at = x(complaints / selection.size);
      // A point that would hide another steps aside.
      while (placed.some(([across, up]) => Math.hypot(across - at, up - height) < 1.7 * RADIUS))
        at -= 3;
      placed.push([at, height]);
      return (
        // biome-ignore lint/a11y/noStaticElementInteractions: the key beside the plot has the same links
        <g key={subject.id} class="point" onClick={() => open(subject)}>
          <title>{`${subject.name}: ${selection.outOf(complaints)}, ${subject.effectWords}`}</title>
          <line
            class="band"
            x1={at}
            x2={at}
            y1={y(harm(data, effect.low))}
            y2={y(harm(data, effect.high))}
          />
          <circle cx={at} cy={height} r={RADIUS} />
          <text x={at} y={height + 4} text-anchor="middle">
            {rank}
          </text>
        </g>
      );
    });
    return (
      <>
        <Grid
          steps={steps}
          y={y}
          left={LEFT}
          right={right}
          words={isShare ? (step) => fixed(100 * step, 0) : String}
        />
        {shares.map((share) => (
          <text x={x(share)} y={BOTTOM + 22} text-anchor="middle">
            {percentStep(share)}
          </text>
        ))}
        <text x={0} y={12}>
          ↑ {isShare ? "percentage point" : data.rating?.unit}s worse
        </text>
        <text x={right} y={BOTTOM + 40} text-anchor="end">
          share of reviews that complain →
        </text>
        {marks.reverse()}
      </>
    );
  }
  return (
    <Chart label="Each problem's reach and effect" height={HEIGHT}>
      {draw}
    </Chart>
  );
}

export function Plot() {
  const { data, selection } = useReport();
  const lines = selection.priorities().slice(0, PLOTTED);
  if (!data.rating || !lines.length) return null;
  return (
    <Card title="How many, and how much worse they rate">
      <div class="pair wide-left">
        <div id="plot">
          <Points lines={lines} />
        </div>
        <ol class="plot-key">
          {lines.map(({ subject }, index) => (
            <li key={subject.id}>
              <span class="rank">{index + 1}</span>
              <span>
                <SubjectLink subject={subject} />
                {!subject.effect && <small> too few ratings to plot</small>}
              </span>
            </li>
          ))}
        </ol>
      </div>
    </Card>
  );
}
