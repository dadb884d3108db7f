import { compact, type View } from '../parts';

export interface Series {
  name: string;
  /** The class that colours it. */
  tone: string;
  values: number[];
}

const WIDTH = 520;
const HEIGHT = 190;
const LABEL_HEIGHT = 14;
const MARGIN = { left: 46, top: 10, bottom: 24 };

/** The next round number at or above `amount`. */
function roundUp(amount: number): number {
  if (amount <= 0) return 0;
  const step = 10 ** Math.floor(Math.log10(amount));
  return Math.ceil(amount / step) * step;
}

/** Bars by day. Series stand side by side, never stacked, and a loss hangs below the line. */
export function DayChart({ title, days, series }: { title: string; days: string[]; series: Series[] }): View {
  const all = series.flatMap(({ values }) => values);
  const bottom = -roundUp(-Math.min(0, ...all));
  const top = roundUp(Math.max(...all, bottom < 0 ? 0 : 2));
  const y = (amount: number): number =>
    MARGIN.top + ((top - amount) / (top - bottom)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const slot = (WIDTH - MARGIN.left) / days.length;
  const bar = (slot * 0.76) / series.length;
  // An end that is close to zero would be written over it.
  const ticks = [0, ...[bottom, top].filter((tick) => Math.abs(y(tick) - y(0)) > LABEL_HEIGHT)];
  const labelled = [0, Math.floor(days.length / 2), days.length - 1];
  return (
    <svg class="chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={title}>
      {ticks.map((tick) => (
        <g>
          <line x1={MARGIN.left} x2={WIDTH} y1={y(tick)} y2={y(tick)} class={tick === 0 ? 'axis' : 'grid'} />
          <text x={MARGIN.left - 8} y={y(tick) + 4} text-anchor="end">
            {compact(tick)}
          </text>
        </g>
      ))}
      {labelled.map((at, place) => (
        <text
          x={MARGIN.left + (at + place / 2) * slot}
          y={HEIGHT - 4}
          text-anchor={['start', 'middle', 'end'][place]}
        >
          {days[at]?.slice(5)}
        </text>
      ))}
      {series.map(({ name, tone, values }, lane) =>
        values.map((value, at) => (
          <rect
            class={value < 0 ? 'loss' : tone}
            x={MARGIN.left + (at + 0.12) * slot + lane * bar}
            y={y(Math.max(value, 0))}
            width={bar * 0.92}
            height={Math.abs(y(value) - y(0))}
            rx="2"
          >
            <title>{`${days[at]}, ${name}: ${value.toLocaleString('en')} tokens`}</title>
          </rect>
        )),
      )}
    </svg>
  );
}
