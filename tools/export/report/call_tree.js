// What timers and stacks share: a flame graph above a table of the call tree.

import {LOCATION_COLUMN, sourceLink} from "./code.js";
import {measured, measureText, numberColumn, shareColumn} from "./columns.js";
import {changeColumn, comparedText} from "./comparison.js";
import {measuredBy, timeOnText} from "./details.js";
import {html} from "./elements.js";
import {FlameGraph} from "./flame.js";
import {exact, ratioText} from "./text.js";
import {TreeTable} from "./tree_table.js";

/** A function that gives the sum of a measure over the nodes with one name in one graph. */
function sumsByName(nodes, measure, wholeOf) {
  return (node) => {
    const paths = nodes.filter((one) => one.name === node.name && wholeOf(one) === wholeOf(node));
    const sum = paths.reduce((soFar, one) => soFar + Number(measured(measure, one)), 0);
    return {paths: paths.length, sum};
  };
}

/**
 * `total` and `self` are measures, and `others` any more that go before them. `wholeOf(node)` is
 * the top of a node's graph, and `shareOf(node)` its part of that.
 */
export function callTreeView(report, {noun, nodes, total, self, others = [], wholeOf, shareOf}) {
  const ownSum = sumsByName(nodes, self, wholeOf);
  const describeAlone = (node) => {
    const {paths, sum} = ownSum(node);
    return [
      `${measureText(total, node)} (${ratioText(shareOf(node))}), self ${measureText(self, node)}`,
      paths > 1 && ` here and ${self.text(sum, node)} in all its ${exact(paths)} paths`,
      others.map((one) => `, ${one.title.toLowerCase()} ${measureText(one, node)}`),
    ];
  };
  const describeCompared = (node) => [
    comparedText(total, node),
    [self, ...others].map((one) => [`, ${one.title.toLowerCase()} `, comparedText(one, node)]),
  ];
  const describe = (node) => [
    html("b", {}, node.name),
    ": ",
    (node.old ? describeCompared : describeAlone)(node),
    node.onTime && ` · ${timeOnText(node)}`,
    node.file && [" · ", sourceLink(node)],
  ];

  const location = nodes.some((node) => node.file) ? [LOCATION_COLUMN] : [];
  const columns = [
    ...[...others, self, total].map(numberColumn),
    shareColumn("Of all", shareOf),
    ...location,
  ];
  const extras = [self, ...others].map((one) => changeColumn(one, `${one.title} change`));
  const table = new TreeTable(report, {
    noun,
    nodes,
    ...measuredBy(report, total, columns, [...extras, ...location]),
    onShow: (node) => flame.choose(node),
    onEnter: (node) => (node.file ? report.showSource(node) : flame.zoom(node)),
  });
  for (const node of nodes) node.caller = node.parent.name;
  const onChoose = (node) => table.choose(node);
  const flame = new FlameGraph(table.tree, {total, self, wholeOf, describe, onChoose});
  return {
    table,
    element: html("div", {class: "view stacked"}, flame.element, table.element),
    zoomOut: () => flame.zoom(flame.whole),
    place: () => ({
      zoom: flame.zoomed !== flame.whole && table.tree.keyOf(flame.zoomed),
      widths: flame.side.value,
    }),
    goTo({zoom, widths}) {
      const node = zoom && table.tree.find(zoom);
      flame.side.value = flame.isCompared && widths === "old" ? widths : "";
      flame.zoom(node && wholeOf(node) === flame.whole ? node : flame.whole);
    },
  };
}
