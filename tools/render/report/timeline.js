// Plots over time. A window is `[start, stop]` in seconds since the first began. A series has a
// `kind`, a `name`, and as `points` the `[window, value]` of each value that is not 0.

const SERIES_KINDS = {
  count: {unit: "hits", isRate: true, text: exact},
  hist: {unit: "samples", isRate: true, text: exact},
  event: {unit: "events", isRate: true, text: exact},
  timer: {unit: "time", isRate: true, text: duration},
  gauge: {unit: "level", isRate: false, text: exact},
};

/** One `{start, stop, value, height}` for each window. */
function seriesSteps(windows, series) {
  const values = new Map(series.points);
  return windows.map(([start, stop], index) => {
    const value = values.get(index) ?? 0;
    const height = SERIES_KINDS[series.kind].isRate ? quotient(value, stop - start) || 0 : Number(value);
    return {start, stop, value, height};
  });
}

/** SVG path data for the steps, which falls to 0 wherever no window is open. */
function stepsPath(steps, x, y) {
  return steps.map(({start, stop, height}, index) => {
    const open = steps[index - 1]?.stop === start ? "" : `M${x(start)} ${y(0)}`;
    const close = steps[index + 1]?.start === stop ? "" : `V${y(0)}`;
    return `${open}V${y(height)}H${x(stop)}${close}`;
  }).join("");
}

function lastStop(windows) {
  return windows.reduce((last, [, stop]) => Math.max(last, stop), 0) || 1;
}

function seriesChart(windows, series, size) {
  const {isRate, text} = SERIES_KINDS[series.kind];
  const heightText = series.kind === "timer" ? (height) => `${compact(height / 1e6)} ms` : compact;
  const steps = seriesSteps(windows, series);
  const heights = steps.map((step) => step.height);
  const end = lastStop(windows);
  const chart = new Chart(size, heights, heightText);
  const d = stepsPath(steps, (time) => chart.x(time / end), (height) => chart.y(height));
  chart.add("path", {class: "area", d});
  chart.add("path", {class: "curve", d});
  for (const time of axisTicks(0, end).filter((tick) => tick <= end)) {
    chart.addLabel(time / end, seconds(time));
  }
  const slots = steps.map(({start, stop, value, height}) => ({
    from: start / end,
    to: stop / end,
    text: `${seconds(start)} to ${seconds(stop)}: ${text(value)}${isRate ? ` (${heightText(height)} a second)` : ""}`,
  }));
  chart.addSlots(`${series.name} over time`, slots, indexOfGreatest(heights));
  return chart.element;
}

function seriesCaption({kind}) {
  const {unit, isRate} = SERIES_KINDS[kind];
  return html("h3", {}, isRate ? `Over time: ${unit} a second` : `Over time: ${unit} at each window's end`);
}

function sparkline(windows, series) {
  const steps = seriesSteps(windows, series);
  const top = steps.reduce((most, step) => Math.max(most, Math.abs(step.height)), 0) || 1;
  const end = lastStop(windows);
  return svg("svg", {class: "spark", viewBox: "0 0 100 20", preserveAspectRatio: "none", "aria-hidden": true},
    svg("path", {d: stepsPath(steps, (time) => (100 * time) / end, (height) => 19 - (18 * height) / top)}));
}

function timelineExcerpt({data}, kind, name) {
  const series = data.series.find((candidate) => candidate.kind === kind && candidate.name === name);
  return series && [seriesCaption(series), seriesChart(data.windows, series, SMALL_CHART)];
}

function timelineView({data: {windows, series: nodes}}) {
  const busiest = (series) => (series.busiest ??=
    series.points.reduce((most, [, value]) => (compareNumbers(value, most) > 0 ? value : most), null));
  const columns = [
    {...numberColumn("Most in a window", busiest), cell: (series) => SERIES_KINDS[series.kind].text(busiest(series))},
    {title: "Trend", width: "120px", key: (series) => series.points.length, cell: (series) => sparkline(windows, series)},
  ];
  return tableWithDetails({noun: "plot", nodes, columns, sortBy: "Most in a window"},
    (series) => [html("h2", {}, series.name), seriesCaption(series), seriesChart(windows, series, LARGE_CHART)],
    "wide");
}
