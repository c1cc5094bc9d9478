// The overview's chart.

import { dollars, number, spend } from "../format.js";
import { Card, Table } from "../parts.js";
import { html, useLayoutEffect, useRef, useState } from "../view.js";

const DAY = 86400;
const UNITS = { 60: "minute", 3600: "hour", [DAY]: "day (UTC)" };
const HEIGHT = 200;
const FEWEST_BARS = 8;

/** Days are summed in UTC, and are named so. Shorter steps are in local time. */
function nameOf(second, step, withDate) {
  const date = { month: "short", day: "numeric" };
  const form = step === DAY ? { ...date, timeZone: "UTC" } : { ...(withDate && date), hour: "2-digit", minute: "2-digit" };
  return new Date(second * 1000).toLocaleString(undefined, form);
}

const secondOf = (step) => Date.parse(step.start) / 1000;

const spendIn = (step) => spend(step.known_cost_usd, step.unpriced_calls > 0);

export function SpendOverTime({ series }) {
  const { steps, step_seconds: length } = series;
  const [pointed, setPointed] = useState();
  const [listed, setListed] = useState(false);
  const step = steps[pointed];
  const columns = [
    ["From", (each) => nameOf(secondOf(each), length, true)],
    ["Turns#", (each) => number(each.turns)],
    ["Spend#", spendIn],
    ["Strong model alone#", (each) => dollars(each.baseline_cost_usd)],
  ];
  const legend = html`
    <p class="legend">
      ${step && html`<b>${nameOf(secondOf(step), length, true)}</b>`}
      <span class="model colour-spend">Spend ${step && spendIn(step)}</span>
      <span class="model colour-none">Strong model alone, estimated ${step && dollars(step.baseline_cost_usd)}</span>
    </p>`;
  return html`
    <${Card} id="over-time" title="Spend by the ${UNITS[length]}" aside=${legend}>
      <${Bars} series=${series} onPoint=${setPointed} />
      <details onToggle=${(event) => setListed(event.target.open)}>
        <summary>As a table</summary>
        ${listed && html`<${Table} label="Spend over time" columns=${columns} rows=${steps} />`}
      </details>
    <//>`;
}

function Bars({ series, onPoint }) {
  const box = useRef();
  useLayoutEffect(() => {
    const element = box.current;
    const { steps } = series;
    const data = [steps.map(secondOf), steps.map((step) => step.baseline_cost_usd), steps.map((step) => step.known_cost_usd)];
    const plot = new uPlot(options(series, element, onPoint), data, element);
    const resizing = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    resizing.observe(element);
    scheme.onchange = () => plot.redraw(true, true);
    return () => {
      scheme.onchange = null;
      resizing.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify(series)]);
  return html`<div class="chart" ref=${box} role="img" aria-label="Spend over time. A table of it follows." />`;
}

function options({ steps, step_seconds: length }, element, onPoint) {
  const colour = (name) => () => getComputedStyle(element).getPropertyValue(name);
  const last = secondOf(steps.at(-1));
  const first = Math.min(secondOf(steps[0]), last - (FEWEST_BARS - 1) * length);
  const count = (last - first) / length + 1;
  // A bar's width follows the step, not the gap to its neighbour, since steps without turns are left out.
  const bars = (name, share) => ({
    fill: colour(name),
    width: 0,
    points: { show: false },
    paths: uPlot.paths.bars({
      radius: 0.12,
      disp: {
        x0: { unit: 1, values: (plot) => plot.data[0].map((second) => second - (length * share) / 2) },
        size: { unit: 1, values: () => [length * share] },
      },
    }),
  });
  const axis = { stroke: colour("--quiet"), font: `12px ${getComputedStyle(element).fontFamily}`, ticks: { show: false } };
  const labelled = (plot) => {
    const every = Math.ceil(count / Math.max(1, Math.floor(plot.width / 100)));
    return Array.from({ length: Math.ceil(count / every) }, (_, i) => first + i * every * length);
  };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx)] },
    scales: {
      x: { time: false, range: [first - length / 2, last + length / 2] },
      y: { range: (plot, least, most) => [0, most * 1.08 || 1] },
    },
    series: [{}, bars("--ghost", 0.74), bars("--accent", 0.46)],
    axes: [
      { ...axis, size: 28, grid: { show: false }, splits: labelled, values: (plot, ticks) => ticks.map((tick) => nameOf(tick, length)) },
      { ...axis, size: 64, grid: { stroke: colour("--rule"), width: 1 }, values: (plot, ticks) => ticks.map((tick) => dollars(tick).replace(/(\.\d\d+)0$/, "$1")) },
    ],
  };
}
