// Plots over time. A window is `[start, stop]` in seconds since the first began. A series has a
// `kind`, a `name`, and as `points` the `[window, value]` of each value that is not 0.

const SERIES_KINDS = {
  count: {group: "Counters", measure: "Hits a second", isRate: true, text: exact, tick: compact},
  hist: {
    group: "Histograms",
    measure: "Samples a second",
    isRate: true,
    text: exact,
    tick: compact,
  },
  gauge: {
    group: "Gauges",
    measure: "Level at each window's end",
    isRate: false,
    text: exact,
    tick: compact,
  },
  timer: {
    group: "Timers",
    measure: "Self time a second",
    isRate: true,
    text: duration,
    tick: briefDuration,
  },
  event: {group: "Events", measure: "Events a second", isRate: true, text: exact, tick: compact},
};

function briefDuration(nanoseconds) {
  return duration(nanoseconds).replace(".00", "");
}

/** One `{start, stop, value, height}` for each window. */
function seriesSteps(windows, series) {
  const values = new Map(series.points);
  return windows.map(([start, stop], index) => {
    const value = values.get(index) ?? 0;
    const height = SERIES_KINDS[series.kind].isRate
      ? quotient(value, stop - start) || 0
      : Number(value);
    return {start, stop, value, height};
  });
}

/** SVG path data for the steps, which falls to 0 wherever no window is open. */
function stepsPath(steps, x, y) {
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

function seriesChart(windows, series, size) {
  const {isRate, text, tick} = SERIES_KINDS[series.kind];
  const steps = seriesSteps(windows, series);
  const heights = steps.map((step) => step.height);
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
  const rateText = (height) => (isRate ? ` (${tick(height)} a second)` : "");
  const slots = steps.map(({start, stop, value, height}) => ({
    from: start / end,
    to: stop / end,
    text: `${seconds(start)} to ${seconds(stop)}: ${text(value)}${rateText(height)}`,
  }));
  chart.addSlots(`${series.name} over time`, slots, indexOfGreatest(heights));
  return chart.element;
}

function seriesCaption({kind}) {
  return html("h3", {}, SERIES_KINDS[kind].measure);
}

function sparkline(windows, series) {
  const steps = seriesSteps(windows, series);
  const top = steps.reduce((most, step) => Math.max(most, Math.abs(step.height)), 0) || 1;
  const end = lastStop(windows);
  return svg(
    "svg",
    {class: "spark", viewBox: "0 0 100 20", preserveAspectRatio: "none", "aria-hidden": true},
    svg("path", {
      d: stepsPath(
        steps,
        (time) => (100 * time) / end,
        (height) => 19 - (18 * height) / top,
      ),
    }),
  );
}

function timelineExcerpt({data}, kind, name) {
  const series = data.series.find(
    (candidate) => candidate.kind === kind && candidate.name === name,
  );
  return series && [seriesCaption(series), seriesChart(data.windows, series, SMALL_CHART)];
}

/** Kinds have different units, so each has a group of its own. A group has no `points`. */
function seriesNodes(allSeries) {
  return Object.entries(SERIES_KINDS).flatMap(([kind, {group}]) => {
    const nodes = allSeries
      .filter((series) => series.kind === kind)
      .map((series) => ({
        ...series,
        depth: 1,
        busiest: greatest(series.points.map(([, value]) => value)),
      }));
    return nodes.length ? [{depth: 0, name: group, busiest: null}, ...nodes] : [];
  });
}

function timelineView({data: {windows, series}}) {
  const columns = [
    {
      ...numberColumn("Most in a window", (node) => node.busiest),
      cell: (node) => (node.points ? SERIES_KINDS[node.kind].text(node.busiest) : ""),
    },
    {
      title: "Trend",
      width: "120px",
      key: (node) => node.points?.length ?? null,
      cell: (node) => node.points && sparkline(windows, node),
    },
  ];
  const describe = (node) =>
    node.points
      ? [html("h2", {}, node.name), seriesCaption(node), seriesChart(windows, node, LARGE_CHART)]
      : describe(node.children[0]);
  return tableWithDetails(
    {noun: "row", nodes: seriesNodes(series), columns, sortBy: "Most in a window"},
    describe,
    "wide",
  );
}
