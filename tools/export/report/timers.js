// The view of timers: a flame graph above the call tree.

function timerNodes(rows) {
  return rows.map(([depth, name, calls, total, self, tooShort, file = null, line = 0]) => ({
    depth,
    name,
    calls,
    total,
    self,
    tooShort,
    file,
    line,
  }));
}

function timersView(report) {
  const nodes = timerNodes(report.data.timers);
  const whole = nodes.reduce((sum, node) => (node.depth ? sum : sum + Number(node.total)), 0);
  const tooShort = () =>
    html(
      "span",
      {class: "badge", title: "Timing this costs about as much as running it"},
      "too short",
    );
  const columns = [
    {
      title: "",
      width: "84px",
      key: (node) => Number(node.tooShort),
      cell: (node) => node.tooShort && tooShort(),
    },
    numberColumn("Calls", (node) => node.calls),
    numberColumn("Self", (node) => node.self, duration),
    numberColumn("Total", (node) => node.total, duration),
    shareColumn("Of all time", (node) => quotient(node.total, whole)),
    locationColumn(report),
  ];
  const table = new TreeTable({
    noun: "timer",
    nodes,
    columns,
    sortBy: "Total",
    onSelect: (node) => flame.choose(node),
    onEnter: report.showSource,
  });
  table.tree.root.total = whole;
  const flame = new FlameGraph(table.tree, table.tree.root, {
    onChoose: (node) => table.select(node),
    describe: ({name, total, calls}) =>
      `${name}: ${duration(total)} (${ratioText(quotient(total, whole))}), ${plural(calls, "call")}`,
  });
  return {table, element: html("div", {class: "view stacked"}, flame.element, table.element)};
}
