import "uplot/dist/uPlot.min.css";
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import type { Result } from "../../api/types";
import { dateTime } from "../../state/format";
import { later } from "../../ui/later";
import { tickLabel } from "./ticks";

type Point = Result<"timeline">["points"][number];

interface Props {
  title: string;
  points: Point[];
  /** The key, the name and the colour's token of each line. The last is filled. */
  lines: [key: Exclude<keyof Point, "at">, name: string, token: string][];
  spell: (value: number) => string;
  /** What to say while every value is 0. */
  empty: string;
}

const height = 150;

const library = later(() => import("uplot"));

const scheme = matchMedia("(prefers-color-scheme: dark)");
const dark = signal(scheme.matches);
scheme.addEventListener("change", () => {
  dark.value = scheme.matches;
});

function optionsFor(host: HTMLElement, { lines, spell }: Props, onPoint: (index: number | null) => void): uPlot.Options {
  const style = getComputedStyle(host);
  const colour = (token: string) => style.getPropertyValue(token);
  const axis = { stroke: colour("--text-soft"), font: `11px ${style.fontFamily}`, ticks: { show: false }, gap: 4 };
  const whole = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((n) => [n, 2 * n, 5 * n]);
  return {
    width: host.clientWidth,
    height,
    ms: 1,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, sync: { key: "timeline" } },
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx ?? null)] },
    scales: { y: { range: (_, __, most) => [0, Math.max(1, most * 1.05)] } },
    axes: [
      {
        ...axis,
        size: 24,
        space: 80,
        grid: { show: false },
        values: (plot, ticks) => ticks.map((at) => tickLabel(at, (plot.scales.x?.max ?? 0) - (plot.scales.x?.min ?? 0))),
      },
      {
        ...axis,
        size: 48,
        incrs: whole,
        grid: { stroke: colour("--line"), width: 1 },
        values: (_, ticks) => ticks.map((n) => spell(n).replace(".00", "")),
      },
    ],
    series: [
      {},
      ...lines.map(([, , token], i) => ({
        stroke: colour(token),
        width: 1.5,
        points: { show: false },
        ...(i === lines.length - 1 && { fill: `color-mix(in srgb, ${colour(token)} 12%, transparent)` }),
      })),
    ],
  };
}

export function Chart(props: Props) {
  const { title, points, lines, spell, empty } = props;
  const Plot = library()?.default;
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | null>(null);
  const [pointed, setPointed] = useState<number | null>(null);
  const data = (): uPlot.AlignedData => [
    points.map(({ at }) => Date.parse(at)),
    ...lines.map(([key]) => points.map((point) => point[key])),
  ];
  // A canvas has to be drawn again in the other scheme's colours.
  useLayoutEffect(() => {
    const element = host.current;
    if (!element || !Plot) return;
    const chart = new Plot(optionsFor(element, props, setPointed), data(), element);
    const observer = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height }));
    observer.observe(element);
    plot.current = chart;
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [dark.value, Plot]);
  useLayoutEffect(() => plot.current?.setData(data()), [points]);
  const flat = lines.every(([key]) => !points.at(-1)?.[key]);
  const shown = points.at(pointed ?? -1);
  return (
    <section class="chart box" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {pointed !== null && shown && <span class="count">{dateTime(shown.at)}</span>}
      </header>
      <p class="legend">
        {lines.toReversed().map(([key, name, token]) => (
          <span key={key}>
            <i class="dot" style={{ color: `var(${token})` }} />
            <b>{spell(shown?.[key] ?? 0)}</b> {name}
          </span>
        ))}
      </p>
      <div ref={host} class={`plot ${flat ? "flat" : ""}`} aria-hidden="true" />
      {flat && <p class="none">{empty}</p>}
    </section>
  );
}
