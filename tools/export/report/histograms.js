// The view of histograms.

import {Chart, indexOfGreatest, LARGE_CHART, SMALL_CHART} from "./chart.js";
import {sourceExcerpt} from "./code.js";
import {measured, measureText, numberColumn} from "./columns.js";
import {changeColumn} from "./comparison.js";
import {facts, measuredBy, recordHeading, tableWithDetails, totalFacts} from "./details.js";
import {html, shareBar} from "./elements.js";
import {amount, compact, duration, exact, quotient, ratioText, rounded} from "./text.js";

const SAMPLES = {title: "Samples", fields: ["count"], read: (histogram) => histogram.count};
const SAMPLE_SUM = {
  title: "Sum",
  read: (histogram) => histogram.sum,
  text: (value, histogram) => sampleText(histogram, value, amount),
};
const SAMPLE_MEAN = {
  title: "Mean",
  isLevel: true,
  read: (histogram) => quotient(measured(SAMPLE_SUM, histogram), measured(SAMPLES, histogram)),
  text: (value, histogram) => sampleText(histogram, value, rounded),
};

/** One of a histogram's values: a duration if it holds times, and otherwise in `format`. */
function sampleText(histogram, value, format = exact) {
  return histogram.isTime ? duration(value) : format(value);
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
  if (!buckets.length) return html("p", {class: "empty"}, histogram.isOff ? "Off" : "No samples");
  const counts = buckets.map((bucket) => Number(bucket.count));
  const chart = new Chart(size, counts, compact);
  const columns = Math.max(buckets.length, 6);
  const labelEvery = Math.ceil((columns * (histogram.isTime ? 64 : 44)) / chart.width);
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

export function histogramCharts(histogram, size) {
  if (!histogram.old) return histogramChart(histogram, size);
  return Object.entries({Old: histogram.old, New: histogram}).map(([title, side]) => [
    html("h3", {}, title),
    histogramChart(side, SMALL_CHART),
  ]);
}

export function sampleFacts(histogram) {
  const [atLeast, atMost] = histogram.bounds ? ["≥ ", "≤ "] : ["", ""];
  return [
    ["Mean", measureText(SAMPLE_MEAN, histogram)],
    histogram.count && ["Least", atLeast + sampleText(histogram, histogram.min)],
    ...histogram.percentiles.map(([percent, value, isExact]) => [
      `p${percent}`,
      (isExact ? "" : "≤ ") + sampleText(histogram, value),
    ]),
    histogram.count && ["Greatest", atMost + sampleText(histogram, histogram.max)],
  ];
}

function bucketTable(histogram) {
  const heading = (text) => html("th", {class: "number"}, text);
  const cell = (text) => html("td", {class: "number"}, text);
  let soFar = 0n;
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
      soFar += BigInt(count);
      return html(
        "tr",
        {},
        cell(rangeText(histogram, low, high)),
        [exact(count), ratioText(quotient(String(soFar), histogram.count))].map(cell),
        html("td", {}, shareBar(quotient(count, histogram.count))),
      );
    }),
  );
}

export function histogramNodes({histograms}) {
  for (const histogram of histograms) histogram.zero = !histogram.count;
  return histograms;
}

export function histogramsView(report) {
  const columns = [SAMPLES, SAMPLE_MEAN].map(numberColumn);
  const extras = [changeColumn(SAMPLE_MEAN, "Mean change")];
  return tableWithDetails(
    report,
    {
      noun: "histogram",
      nodes: report.histogramNodes(),
      ...measuredBy(report, SAMPLES, columns, extras),
    },
    (node) => [
      recordHeading(node),
      facts(node, (histogram) => [
        ...totalFacts(histogram.ticks ? {...SAMPLES, title: "Ticks"} : SAMPLES, histogram),
        ...totalFacts(SAMPLE_SUM, histogram),
        ...sampleFacts(histogram),
      ]),
      histogramCharts(node, LARGE_CHART),
      node.buckets.length > 0 && bucketTable(node),
      sourceExcerpt(node),
    ],
    report.data.old ? "" : "wide",
  );
}
