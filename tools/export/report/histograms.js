// The view of histograms.

/** One of a histogram's values: a duration if it holds times, and otherwise in `format`. */
function sampleText(histogram, value, format = exact) {
  return histogram.nanoseconds ? duration(value) : format(value);
}

function rangeText(histogram, low, high) {
  const [from, to] = [low, high].map((value) => sampleText(histogram, value));
  return low === high ? from : `${from}..${to}`;
}

/** The buckets, with one empty bucket for each gap between them. */
function bucketsWithGaps(histogram) {
  const buckets = [];
  for (const [low, high, count] of histogram.buckets) {
    const next = buckets.at(-1)?.high;
    if (next !== undefined && next + 1n < BigInt(low)) {
      buckets.push({low: next + 1n, high: BigInt(low) - 1n, count: 0});
    }
    buckets.push({low: BigInt(low), high: BigInt(high), count});
  }
  return buckets;
}

function histogramChart(histogram, size) {
  const buckets = bucketsWithGaps(histogram);
  if (!buckets.length) return html("p", {class: "empty"}, "No samples");
  const counts = buckets.map((bucket) => Number(bucket.count));
  const chart = new Chart(size, counts, compact);
  const columns = Math.max(buckets.length, 6);
  const labelEvery = Math.ceil((columns * (histogram.nanoseconds ? 64 : 44)) / size.width);
  const slots = buckets.map(({low, high, count}, index) => {
    const [from, to] = [index / columns, (index + 1) / columns];
    const slotWidth = chart.x(to) - chart.x(from);
    const height = count && Math.max(1, chart.y(0) - chart.y(counts[index]));
    chart.add("rect", {
      class: "column",
      x: chart.x(from) + 0.1 * slotWidth,
      width: 0.8 * slotWidth,
      y: chart.y(0) - height,
      height,
      rx: 2,
    });
    if (index % labelEvery === 0) {
      chart.addLabel((from + to) / 2, sampleText(histogram, low, compact));
    }
    const share = ratioText(quotient(count, histogram.count));
    return {from, to, text: `${rangeText(histogram, low, high)}: ${exact(count)} (${share})`};
  });
  chart.addSlots(`Histogram of ${histogram.name}`, slots, indexOfGreatest(counts));
  return chart.element;
}

function histogramMean(histogram) {
  return histogram.overflow ? NaN : quotient(histogram.sum, histogram.count);
}

function meanText(histogram) {
  return sampleText(histogram, histogramMean(histogram), rounded);
}

function histogramFacts(histogram) {
  const [atLeast, atMost] = histogram.bounds ? ["≥ ", "≤ "] : ["", ""];
  return facts([
    ["Mean", meanText(histogram)],
    histogram.count && ["Least", atLeast + sampleText(histogram, histogram.min)],
    ...histogram.percentiles.map(([percent, value, isExact]) => [
      `p${percent}`,
      (isExact ? "" : "≤ ") + sampleText(histogram, value),
    ]),
    histogram.count && ["Greatest", atMost + sampleText(histogram, histogram.max)],
  ]);
}

function bucketTable(histogram) {
  const heading = (text) => html("th", {class: "number"}, text);
  const cell = (text) => html("td", {class: "number"}, text);
  let soFar = 0;
  return html(
    "table",
    {},
    html(
      "tr",
      {},
      ["Values", histogram.ticks ? "Ticks" : "Samples", "So far"].map(heading),
      html("th", {}, "Share"),
    ),
    histogram.buckets.map(([low, high, count]) => {
      soFar += Number(count);
      return html(
        "tr",
        {},
        cell(rangeText(histogram, low, high)),
        [exact(count), ratioText(quotient(soFar, histogram.count))].map(cell),
        html("td", {}, shareBar(quotient(count, histogram.count))),
      );
    }),
  );
}

function histogramsView(report) {
  const nodes = report.data.histograms;
  for (const node of nodes) node.zero = !node.count;
  const columns = [
    numberColumn("Samples", (node) => node.count),
    {...numberColumn("Mean", histogramMean), cell: meanText},
  ];
  return tableWithDetails(
    {noun: "histogram", nodes, columns, sortBy: "Samples", onEnter: report.showSource},
    (node) => [
      recordHeading(report, node),
      facts([
        [node.ticks ? "Ticks" : "Samples", exact(node.count)],
        ["Sum", sampleText(node, node.sum)],
      ]),
      histogramFacts(node),
      histogramChart(node, LARGE_CHART),
      node.buckets.length > 0 && bucketTable(node),
    ],
    "wide",
  );
}
