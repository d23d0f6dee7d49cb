// The view of a comparison's changes: the rows that `tally diff` prints, with its verdicts.

import {addressOf} from "./address.js";
import {sourceExcerpt} from "./code.js";
import {
  addComparisonMarks,
  changeText,
  comparedColumns,
  growthText,
  sideText,
} from "./comparison.js";
import {facts, recordHeading, tableWithDetails} from "./details.js";
import {html} from "./elements.js";
import {addCommonMarks} from "./marks.js";
import {amount, duration, exact} from "./text.js";

const TABS_OF_KINDS = {
  count: "counters",
  hist: "histograms",
  gauge: "gauges",
  timer: "timers",
  event: "events",
};

const CHANGED_MEAN = {
  title: "",
  isLevel: true, // it is a mean per run already
  read: (node) => node.mean,
  change: (node) => node.amount,
  text: (value, node) => (node.isTime ? duration(value) : amount(value)),
};

function changeNodes(data) {
  // A mean that overflowed stands for a total at its limit.
  const side = (one) => ({...one, mean: one.overflow ? Infinity : one.mean, profile: data});
  const files = new Map(data.files.map((file) => [file.path, file]));
  const nodes = data.changes.map((change, rank) => {
    const node = {...change, ...side(change.new), rank, changes: [change], old: side(change.old)};
    node.file = files.get(change.path);
    if (change.field) node.name += `  ${change.field}`;
    addCommonMarks(node);
    addComparisonMarks(node);
    return node;
  });
  return nodes.sort((a, b) => (a.name > b.name) - (a.name < b.name));
}

function rowAddress({kind, record}) {
  return record !== undefined && addressOf(TABS_OF_KINDS[kind], {record: String(record)});
}

function describeChange(node) {
  const address = rowAddress(node);
  return [
    recordHeading(node),
    facts(node, (side) => [
      ["Mean per run", sideText(CHANGED_MEAN, side, node)],
      side.deviation !== undefined && ["Deviation", CHANGED_MEAN.text(side.deviation, node)],
    ]),
    html("p", {}, "Change: ", changeText(CHANGED_MEAN, node), " ", growthText(CHANGED_MEAN, node)),
    node.verdict && html("p", {}, `Verdict: ${node.verdict}`),
    address &&
      html("p", {}, html("a", {href: address}, `Show among the ${TABS_OF_KINDS[node.kind]}`)),
    sourceExcerpt(node),
  ];
}

export function changesView(report) {
  const rank = {
    title: "Rank",
    width: 70,
    key: (node) => -node.rank,
    cell: (node) => html("span", {class: "faint"}, exact(node.rank + 1)),
  };
  return tableWithDetails(
    report,
    {
      noun: "change",
      nodes: changeNodes(report.data),
      columns: [...comparedColumns(CHANGED_MEAN), rank],
      sortBy: "Rank",
      main: "Change",
      onEnter: (node) => rowAddress(node) && report.follow(rowAddress(node)),
    },
    describeChange,
  );
}
