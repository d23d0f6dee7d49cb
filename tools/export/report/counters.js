// The view of counters: the tree of names.

import {SMALL_CHART} from "./chart.js";
import {LOCATION_COLUMN, sourceExcerpt} from "./code.js";
import {measured, numberColumn, shareColumn} from "./columns.js";
import {nodesOf} from "./comparison.js";
import {facts, measuredBy, recordHeading, tableWithDetails, totalFacts} from "./details.js";
import {html, shareBar} from "./elements.js";
import {histogramCharts, sampleFacts} from "./histograms.js";
import {addMark} from "./marks.js";
import {amount, compact, duration, exact, quotient, rounded} from "./text.js";
import {timelineExcerpt} from "./timeline.js";
import {linkNodes} from "./tree.js";

const MAX_RELATED_HISTOGRAMS = 3;
const MAX_ANCESTORS = 24;

const COUNT = {
  title: "Count",
  read: (node) => node.total,
  text: (value, node) => (node.isTime ? duration(value) : amount(value)),
};

/** Rows are arrays, as there may be millions. A label starts with its separator, or is a path. */
function counterNodes({counters}, files) {
  const path = [];
  const nodes = counters.map(([depth, text, total, sites, file, line, extras]) => {
    const above = path[depth - 1];
    const isPart = depth > 0 && text[0] === "/";
    const node = {
      depth,
      total,
      sites,
      file,
      line,
      name: depth ? above.name + text : text,
      label: isPart ? text.slice(1) : text,
      isRatio: depth > 0 && !isPart,
      zero: !total,
      ...extras,
    };
    if (node.isFile) {
      const label = `in ${files[file]?.label ?? text}`;
      Object.assign(node, {label, name: `${above.name} ${label}`, isRatio: false});
    }
    if (node.fullLabel || above?.fullName) {
      node.fullName =
        (above?.fullName ?? above?.name ?? "") +
        (node.isFile ? ` ${node.label}` : (node.fullLabel ?? text));
    }
    if (node.absent && total) node.absent = undefined; // its parts are there
    if (node.enumerator) node.label += ` (${node.enumerator})`;
    path[depth] = node;
    return node;
  });
  if (nodes.some((node) => node.isOff || node.onTime)) spreadStandby(nodes);
  return nodes;
}

/** A whole is off if all its parts are. Its `onShare` is that of the rest, or NaN if they differ. */
function spreadStandby(nodes) {
  linkNodes(nodes);
  for (const node of [...nodes].reverse()) {
    const parts = node.children.filter((child) => !child.isRatio);
    if (!parts.length) continue;
    const counting = parts.filter((part) => !part.isOff);
    node.isOff = !counting.length && !node.total;
    if (!counting.length || node.onTime) continue;
    const isEven = counting.every((part) => wereOnAlike(part, counting[0]));
    node.onShare = isEven ? counting[0].onShare : NaN;
  }
}

function wereOnAlike(a, b) {
  return Math.abs((a.onShare ?? 1) / (b.onShare ?? 1) - 1) < 0.01;
}

/** A branch or a switch is `POINT/FUNCTION/N`, and has its outcomes as parts. */
function markOutcomes(site) {
  const point = site.parent.parent.label;
  const outcomes = site.children.filter((child) => !child.isRatio);
  if (!outcomes.length || (point !== "branch" && point !== "switch")) return;
  // Functions of one name in several files have a row for each file beneath each outcome.
  const leaves = outcomes.flatMap((outcome) => {
    const inFiles = outcome.children.filter((child) => child.isFile);
    return inFiles.length ? inFiles : [outcome];
  });
  const files = new Set(leaves.map(({file}) => file));
  if (files.size === 1) Object.assign(site, {file: leaves[0].file, line: leaves[0].line});
  for (const file of files) {
    const here = leaves.filter((leaf) => leaf.file === file && !leaf.absent);
    const untaken = here.filter((leaf) => leaf.total === 0);
    if (!untaken.length || untaken.length === here.length) continue;
    if (point === "switch") {
      for (const leaf of untaken) addMark(leaf, "never chosen");
    } else {
      addMark(site, "one way");
      if (files.size === 1) site.label += ` (always ${here.find(({total}) => total).label})`;
      file?.oneWayLines.add(here[0].line);
    }
  }
}

export function markedCounterNodes(report) {
  const nodes = nodesOf(report, (profile) => counterNodes(profile, report.data.files));
  linkNodes(nodes);
  for (const node of nodes) {
    if (node.depth === 2) markOutcomes(node);
  }
  return nodes;
}

function ratioTo(node, ancestor) {
  if (ancestor.depth < 0 || !wereOnAlike(node, ancestor)) return NaN;
  return quotient(measured(COUNT, node), measured(COUNT, ancestor));
}

function ancestorTable(node) {
  const ancestors = [];
  for (let above = node.parent; above.depth >= 0; above = above.parent) ancestors.push(above);
  const row = (above) =>
    html(
      "tr",
      {},
      html("td", {class: "name"}, above.name),
      html("td", {}, shareBar(ratioTo(node, above))),
    );
  return (
    ancestors.length > 0 &&
    !node.absent && [
      html("h3", {}, node.old ? "Measured against, in the new profile" : "Measured against"),
      html("table", {}, ancestors.slice(0, MAX_ANCESTORS).map(row)),
    ]
  );
}

function counterFacts(node) {
  const elapsed = node.profile.elapsed_ns * (node.onShare ?? 1);
  const per = (whole) => quotient(measured(COUNT, node), whole);
  return [
    ...totalFacts(COUNT, node),
    elapsed && ["Per second", (node.isTime ? duration : compact)(per(elapsed / 1e9))],
    node.sites && ["Sites", exact(node.sites)],
    node.sites > 1 && ["Per site", (node.isTime ? duration : rounded)(per(node.sites))],
  ];
}

function describeCounter(report, node) {
  const isSwitch = node.name.startsWith("switch/") && !node.marks?.includes("never chosen");
  return [
    recordHeading(node),
    facts(node, counterFacts),
    isSwitch &&
      html(
        "p",
        {class: "faint"},
        "A case counts when the switch chooses it, not when a goto or a fall-through enters it.",
      ),
    ancestorTable(node),
    report
      .histogramNodes()
      .filter((histogram) => histogram.name.startsWith(`${node.name}:`))
      .slice(0, MAX_RELATED_HISTOGRAMS)
      .map((histogram) => [
        html("h3", {}, histogram.name),
        histogramCharts(histogram, SMALL_CHART),
        facts(histogram, sampleFacts),
      ]),
    timelineExcerpt(report, "count", node),
    sourceExcerpt(node),
  ];
}

export function countersView(report) {
  const ofParent = (node) => ratioTo(node, node.parent);
  const share = {
    ...shareColumn("Of parent", ofParent),
    cell: (node) => node.depth > 0 && shareBar(ofParent(node), node.isRatio ? "ratio" : ""),
  };
  const columns = [numberColumn(COUNT), share, LOCATION_COLUMN];
  return tableWithDetails(
    report,
    {
      noun: "counter",
      nodes: report.counterNodes(),
      ...measuredBy(report, COUNT, columns, [LOCATION_COLUMN]),
    },
    (node) => describeCounter(report, node),
  );
}
