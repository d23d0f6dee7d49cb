// The view of gauges.

import {sourceExcerpt} from "./code.js";
import {measureText, numberColumn, shareColumn} from "./columns.js";
import {changeColumn, nodesOf} from "./comparison.js";
import {facts, measuredBy, recordHeading, tableWithDetails} from "./details.js";
import {html, shareBar} from "./elements.js";
import {addMark, markWord} from "./marks.js";
import {amount, DASH, exact, quotient, rounded} from "./text.js";
import {timelineExcerpt} from "./timeline.js";

const NEARLY_FULL = 0.8;

const PEAK = {
  title: "Peak",
  isLevel: true,
  read: (gauge) => gauge.max,
  text: (value, gauge) => (gauge.bounds ? "≤ " : "") + exact(value),
};
const MEAN_LEVEL = {title: "Mean", isLevel: true, read: (gauge) => gauge.mean, text: rounded};
const CAPACITY = {title: "Capacity", read: (gauge) => gauge.capacity || null};
const FULL_TICKS = {
  title: "Full ticks",
  read: (gauge) => (gauge.capacity && gauge.ticks ? gauge.full : null),
  text: (value, gauge) => (value === null ? DASH : `${amount(value)} of ${exact(gauge.ticks)}`),
};

function gaugeState(gauge) {
  // A peak that is only a bound may have been reached before this window.
  const peak = gauge.bounds ? NaN : quotient(gauge.max, gauge.capacity);
  if (gauge.full || peak >= 1) return "full";
  return peak >= NEARLY_FULL ? "nearly full" : "";
}

const gaugeTone = (gauge) => markWord(gaugeState(gauge));

function gaugeNodes({gauges}) {
  for (const gauge of gauges.filter(gaugeState)) addMark(gauge, gaugeState(gauge));
  return gauges;
}

function describeGauge(report, node) {
  const usage = (label, ratio, tone) =>
    html("tr", {}, html("td", {}, label), html("td", {}, shareBar(ratio, tone)));
  return [
    recordHeading(node),
    facts(node, (gauge) => [
      ["Level", exact(gauge.level)],
      ["Mean", rounded(gauge.mean)],
      ["Peak", measureText(PEAK, gauge)],
      gauge.capacity && ["Capacity", exact(gauge.capacity)],
      gauge.capacity && gauge.ticks
        ? ["Full ticks", measureText(FULL_TICKS, gauge)]
        : ["Ticks", exact(gauge.ticks)],
    ]),
    node.capacity &&
      html(
        "table",
        {},
        usage("Mean, of the capacity", quotient(node.mean, node.capacity)),
        usage("Peak, of the capacity", quotient(node.max, node.capacity), gaugeTone(node)),
        usage("Ticks spent full", quotient(node.full, node.ticks), "full"),
      ),
    timelineExcerpt(report, "gauge", node),
    sourceExcerpt(node),
  ];
}

export function gaugesView(report) {
  const columns = [
    ...[MEAN_LEVEL, PEAK, CAPACITY, FULL_TICKS].map(numberColumn),
    shareColumn("Peak use", (gauge) => quotient(gauge.max, gauge.capacity), gaugeTone),
  ];
  const extras = [changeColumn(MEAN_LEVEL, "Mean change")];
  return tableWithDetails(
    report,
    {
      noun: "gauge",
      nodes: nodesOf(report, gaugeNodes),
      ...measuredBy(report, PEAK, columns, extras),
    },
    (gauge) => describeGauge(report, gauge),
  );
}
