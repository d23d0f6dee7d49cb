// The view of timers.

import {callTreeView} from "./call_tree.js";
import {measured} from "./columns.js";
import {nodesOf} from "./comparison.js";
import {duration, quotient} from "./text.js";

const TOTAL_TIME = {
  title: "Total",
  fields: ["total_ns"],
  read: (node) => node.total,
  text: duration,
};
const SELF_TIME = {
  title: "Self",
  fields: ["self_ns", "total_ns"],
  flat: true,
  read: (node) => node.self,
  text: duration,
};
const CALLS = {title: "Calls", fields: ["calls"], flat: true, read: (node) => node.calls};

function timerNodes({timers}) {
  return timers.map(([depth, name, calls, total, self, file, line, extras]) => ({
    depth,
    name,
    calls,
    total,
    self,
    file,
    line,
    marks: extras?.isTooShort ? ["too short"] : undefined,
    ...extras,
  }));
}

export function timersView(report) {
  const nodes = nodesOf(report, timerNodes);
  const roots = nodes.filter((node) => node.depth === 0);
  const whole = roots.reduce((sum, node) => sum + Number(measured(TOTAL_TIME, node)), 0);
  return callTreeView(report, {
    noun: "timer",
    nodes,
    total: TOTAL_TIME,
    self: SELF_TIME,
    others: [CALLS],
    wholeOf: () => roots[0].parent,
    shareOf: (node) => quotient(Number(measured(TOTAL_TIME, node)), whole),
  });
}
