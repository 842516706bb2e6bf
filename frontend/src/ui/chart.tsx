// What every chart needs: its width, round steps and grid lines.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const LEAST_WIDTH = 260;

/** Round steps that reach from `least` to `most`. */
export function ticks(least: number, most: number): number[] {
  const range = most - least || 1;
  const power = 10 ** Math.floor(Math.log10(range / 4));
  const step = power * ([1, 2, 5].find((factor) => range / (power * factor) <= 5) ?? 10);
  const first = Math.floor(least / step + 1e-9);
  const count = Math.max(1, Math.ceil(most / step - 1e-9) - first) + 1;
  return Array.from({ length: count }, (_, index) =>
    Number(((first + index) * step).toPrecision(9)),
  );
}

/** A function that places a value between `from` and `to`, the places of the first and last step. */
export function scale(steps: readonly number[], from: number, to: number) {
  const [least, most] = [steps[0] ?? 0, steps.at(-1) ?? 1];
  return (value: number) =>
    from + (to - from) * Math.min(1, Math.max(0, (value - least) / (most - least)));
}

export const percentStep = (share: number) => `${Number((100 * share).toFixed(2))}%`;

interface ChartProps {
  label: string;
  height: number;
  children(width: number): ComponentChildren;
}

/** An SVG that is drawn for the width that it gets, so that its text keeps its size. */
export function Chart({ label, height, children }: ChartProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(LEAST_WIDTH);
  useLayoutEffect(() => {
    const measure = () => setWidth(Math.max(LEAST_WIDTH, frame.current?.clientWidth ?? 0));
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <div class="chart" ref={frame}>
      <svg viewBox={`0 0 ${width} ${height}`} height={height} role="img" aria-label={label}>
        {children(width)}
      </svg>
    </div>
  );
}

interface GridProps {
  steps: readonly number[];
  y(value: number): number;
  left: number;
  right: number;
  words(value: number): string;
}

export function Grid({ steps, y, left, right, words }: GridProps) {
  return (
    <>
      {steps.map((step) => (
        <g key={step}>
          <line class="grid" x1={left} x2={right} y1={y(step)} y2={y(step)} />
          <text x={left - 10} y={y(step) + 4} text-anchor="end">
            {words(step)}
          </text>
        </g>
      ))}
    </>
  );
}
