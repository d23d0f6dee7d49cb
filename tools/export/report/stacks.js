// The view of `by stack`. Graphs have different units, so one is drawn at a time.

import {callTreeView} from "./call_tree.js";
import {measured} from "./columns.js";
import {nodesOf} from "./comparison.js";
import {amount, duration, quotient} from "./text.js";

const stackText = (value, node) => (node.graph.isTime ? duration(value) : amount(value));
const STACK_TOTAL = {title: "Total", read: (node) => node.total, text: stackText};
const STACK_SELF = {title: "Self", flat: true, read: (node) => node.self, text: stackText};

/**
 * A row is [depth, name, own count, extras], and one of depth 0 names a graph. Rows of one name
 * beneath the same node are joined. Returns the nodes in preorder.
 */
function stackNodes(rows) {
  const path = [{below: new Map()}];
  for (const [depth, name, own, extras] of rows) {
    const siblings = path[depth].below;
    if (!siblings.has(name)) {
      siblings.set(name, {depth, name, self: 0n, total: 0n, below: new Map(), ...extras});
    }
    const node = siblings.get(name);
    path[depth + 1] = node;
    node.self += BigInt(own);
    for (const above of path.slice(1, depth + 2)) {
      above.total += BigInt(own);
      above.overflow ||= extras?.overflow;
      above.absent &&= extras?.absent;
    }
  }
  const nodes = [];
  const plain = (big) => (Number.isSafeInteger(Number(big)) ? Number(big) : String(big));
  const add = (node, graph) => {
    Object.assign(node, {
      graph,
      zero: !node.total,
      self: plain(node.self),
      total: plain(node.total),
    });
    nodes.push(node);
    for (const child of node.below.values()) add(child, graph);
  };
  for (const graph of path[0].below.values()) add(graph, graph);
  return nodes;
}

/** Rows for stackNodes of the counters that add up to a name at the top, such as `entry`. */
function counterStacks({counters}) {
  const rows = [];
  const path = [];
  for (const [depth, label, total, , , , extras] of counters) {
    const isPart = depth === 0 || (label[0] === "/" && !extras?.isFile && path[depth - 1]);
    const own = BigInt(total ?? 0);
    const fullName = extras?.fullLabel?.slice(depth ? 1 : 0);
    path[depth] = isPart && [depth, label.slice(depth ? 1 : 0), own, {...extras, fullName}];
    if (!isPart) continue;
    if (depth) path[depth - 1][2] -= own;
    rows.push(path[depth]);
  }
  return rows;
}

function graphsView(report, rowsOf) {
  return callTreeView(report, {
    noun: "frame",
    nodes: nodesOf(report, (profile) => stackNodes(rowsOf(profile))),
    total: STACK_TOTAL,
    self: STACK_SELF,
    wholeOf: (node) => node.graph,
    shareOf: (node) => quotient(measured(STACK_TOTAL, node), measured(STACK_TOTAL, node.graph)),
  });
}

export function stacksView(report) {
  return graphsView(report, (profile) => profile.stacks);
}

export function counterGraphView(report) {
  return graphsView(report, counterStacks);
}
