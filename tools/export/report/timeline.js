// Plots over time. A window is `[start, stop]` in seconds since the first began. A series has a
// `kind`, a `name`, and as `points` the `[window, value]` of each value that is not 0. One on
// standby also has `on`, the `[window, millionths]` of each window in which it was on.

import {axisTicks, Chart, indexOfGreatest, LARGE_CHART, SMALL_CHART} from "./chart.js";
import {numberColumn} from "./columns.js";
import {recordHeading, tableWithDetails} from "./details.js";
import {clamp, html, svg} from "./elements.js";
import {addCommonMarks} from "./marks.js";
import {amount, compact, duration, percentage, quotient, seconds} from "./text.js";

const SHORT_WINDOW = 0.9; // of the usual length

const SERIES_KINDS = {
  count: {group: "Counters", measure: "Hits a second", isRate: true, text: amount, tick: compact},
  hist: {
    group: "Histograms",
    measure: "Samples a second",
    isRate: true,
    text: amount,
    tick: compact,
  },
  gauge: {
    group: "Gauges",
    measure: "Level at each window's end",
    isRate: false,
    text: amount,
    tick: compact,
  },
  timer: {
    group: "Timers",
    measure: "Self time a second",
    isRate: true,
    text: duration,
    tick: briefDuration,
  },
  event: {group: "Events", measure: "Events a second", isRate: true, text: amount, tick: compact},
};

function briefDuration(nanoseconds) {
  return duration(nanoseconds).replace(".00", "");
}

function heightOf(series, length, value) {
  return SERIES_KINDS[series.kind].isRate ? quotient(value, length) || 0 : Number(value);
}

/**
 * Returns a function that gives `{start, stop, value, share, length, height}` for a window's index.
 * The series was on for `share` of the window, which is `length` seconds.
 */
function stepReader(windows, series) {
  const values = new Map(series.points);
  const shares = series.on && new Map(series.on);
  return (index) => {
    const [start, stop] = windows[index];
    const value = values.get(index) ?? 0;
    const share = shares ? (shares.get(index) ?? 0) / 1e6 || Number(value !== 0) : 1;
    const length = (stop - start) * share;
    return {start, stop, value, share, length, height: heightOf(series, length, value)};
  };
}

function seriesSteps(windows, series) {
  return [...windows.keys()].map(stepReader(windows, series));
}

function usualLength(windows) {
  windows.usualLength ??= windows
    .map(([start, stop]) => stop - start)
    .sort((a, b) => a - b)
    .at(windows.length / 2);
  return windows.usualLength;
}

function isShort(windows, length) {
  return length < SHORT_WINDOW * usualLength(windows);
}

/**
 * The `{index, height}` of the series' highest step. A burst in a short window, such as the last
 * one of a run, is no rate that was kept up. So such a window competes as if it had the usual length.
 */
function peakOf(windows, series) {
  const stepAt = stepReader(windows, series);
  const indices = series.points.map(([index]) => index);
  const firstZero = windows.findIndex((_, index) => !stepAt(index).value && stepAt(index).share);
  if (firstZero >= 0) indices.push(firstZero);
  const scores = indices
    .map(stepAt)
    .map(({length, value}) =>
      heightOf(series, isShort(windows, length) ? usualLength(windows) : length, value),
    );
  const index = indices[indexOfGreatest(scores)];
  return {index, height: stepAt(index).height};
}

function heightText({kind}, height) {
  const {isRate, text} = SERIES_KINDS[kind];
  return isRate ? `${text(Math.abs(height) < 100 ? height : Math.round(height))}/s` : text(height);
}

/** SVG path data for the steps, with a gap wherever no window is open or the series was off. */
function stepsPath(allSteps, x, y) {
  const steps = allSteps.filter((step) => step.share);
  return steps
    .map(({start, stop, height}, index) => {
      const open = steps[index - 1]?.stop === start ? "" : `M${x(start)} ${y(0)}`;
      const close = steps[index + 1]?.start === stop ? "" : `V${y(0)}`;
      return `${open}V${y(height)}H${x(stop)}${close}`;
    })
    .join("");
}

function lastStop(windows) {
  return windows.reduce((last, [, stop]) => Math.max(last, stop), 0) || 1;
}

function shadeWhereOff(chart, steps, end) {
  const LABEL_WIDTH = 30;
  const [top, bottom] = [chart.y(Infinity), chart.y(-Infinity)];
  let x = null;
  steps.forEach(({start, stop, share}, index) => {
    if (share) return;
    x ??= chart.x(start / end);
    if (steps[index + 1]?.share === 0) return;
    const width = chart.x(stop / end) - x;
    chart.add("rect", {class: "off", x, y: top, width, height: bottom - top});
    if (width > LABEL_WIDTH)
      chart.add("text", {x: x + width / 2, y: (top + bottom) / 2, "text-anchor": "middle"}, "off");
    x = null;
  });
}

function seriesChart(windows, series, size) {
  const {isRate, text, tick} = SERIES_KINDS[series.kind];
  const steps = seriesSteps(windows, series);
  const peak = peakOf(windows, series);
  // A short window's rate may pass the peak. It is cut off, so that it does not flatten the rest.
  const heights = steps.map((step) => Math.min(step.height, peak.height));
  const end = lastStop(windows);
  const chart = new Chart(size, heights, tick);
  const d = stepsPath(
    steps,
    (time) => chart.x(time / end),
    (height) => chart.y(height),
  );
  chart.add("path", {class: "area", d});
  chart.add("path", {class: "curve", d});
  for (const time of axisTicks(0, end).filter((round) => round <= end)) {
    chart.addLabel(time / end, seconds(time));
  }
  shadeWhereOff(chart, steps, end);
  const slots = steps.map(({start, stop, value, share, length, height}) => {
    const brevity = isShort(windows, length) ? ", in a short window" : "";
    const remark = share < 1 ? ` in the ${percentage(share)} that it was on` : brevity;
    const rate = isRate ? ` (${heightText(series, height)}${remark})` : "";
    const reading = share ? text(value) + rate : "off";
    return {
      from: start / end,
      to: stop / end,
      text: `${seconds(start)} to ${seconds(stop)}: ${reading}`,
    };
  });
  chart.addSlots(`${series.name} over time`, slots, peak.index);
  return chart.element;
}

function seriesCaption({kind}) {
  return html("h3", {}, SERIES_KINDS[kind].measure);
}

function sparkline(windows, series) {
  const steps = seriesSteps(windows, series);
  const top = series.peak > 0 ? series.peak : 1;
  const end = lastStop(windows);
  return svg(
    "svg",
    {class: "spark", viewBox: "0 0 100 20", preserveAspectRatio: "none", "aria-hidden": true},
    svg("path", {
      d: stepsPath(
        steps,
        (time) => (100 * time) / end,
        (height) => 19 - 18 * clamp(height / top, 0, 1),
      ),
    }),
  );
}

export function timelineExcerpt({data}, kind, node) {
  const series = data.series.find((one) => one.kind === kind && one.name === node.name);
  return series && [seriesCaption(series), seriesChart(data.windows, series, SMALL_CHART)];
}

/** Kinds have different units, so each has a group of its own. A group has no `points`. */
function seriesNodes(windows, allSeries) {
  return Object.entries(SERIES_KINDS).flatMap(([kind, {group}]) => {
    const nodes = allSeries
      .filter((series) => series.kind === kind)
      .map((series) => ({
        ...series,
        depth: 1,
        peak: peakOf(windows, series).height,
      }));
    nodes.forEach(addCommonMarks);
    return nodes.length ? [{depth: 0, name: group, peak: null}, ...nodes] : [];
  });
}

export function timelineView(report) {
  const {windows, series} = report.data;
  const columns = [
    numberColumn({
      title: "Peak",
      read: (node) => node.peak,
      text: (peak, node) => (node.points ? heightText(node, peak) : ""),
    }),
    {
      title: "Trend",
      width: 120,
      key: (node) => node.points?.length ?? null,
      cell: (node) => node.points && sparkline(windows, node),
    },
  ];
  const describe = (node) =>
    node.points
      ? [recordHeading(node), seriesCaption(node), seriesChart(windows, node, LARGE_CHART)]
      : describe(node.children[0]);
  return tableWithDetails(
    report,
    {noun: "row", nodes: seriesNodes(windows, series), columns, sortBy: "Peak"},
    describe,
    "wide",
  );
}
