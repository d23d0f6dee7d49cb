// The view of `by stack`: a flame graph above the call tree.

/**
 * A row is [depth, name, own count], and one of depth 0 names a graph. Rows of one name beneath the
 * same node are joined. Returns the nodes in preorder.
 */
function stackNodes(rows) {
  const path = [{total: 0n, below: new Map()}];
  for (const [depth, name, own, isTime] of rows) {
    const siblings = path[depth].below;
    if (!siblings.has(name)) {
      siblings.set(name, {depth, name, isTime, self: 0n, total: 0n, below: new Map()});
    }
    path[depth + 1] = siblings.get(name);
    path[depth + 1].self += BigInt(own);
    for (let above = 1; own && above <= depth + 1; above++) path[above].total += BigInt(own);
  }
  const nodes = [];
  const add = (node, graph) => {
    const exactly = {exactSelf: String(node.self), exactTotal: String(node.total)};
    Object.assign(node, exactly, {graph, self: Number(node.self), total: Number(node.total)});
    node.zero = !node.total;
    nodes.push(node);
    for (const child of node.below.values()) add(child, graph);
  };
  for (const graph of path[0].below.values()) add(graph, graph);
  return nodes;
}

function stacksView(report) {
  const nodes = stackNodes(report.data.stacks);
  const text = (node, amount) => (node.graph.isTime ? duration(amount) : exact(amount));
  const share = (node) => quotient(node.total, node.graph.total);
  const columns = [
    {...numberColumn("Self", (node) => node.self), cell: (node) => text(node, node.exactSelf)},
    {...numberColumn("Total", (node) => node.total), cell: (node) => text(node, node.exactTotal)},
    shareColumn("Of all", share),
  ];
  const table = new TreeTable({
    noun: "frame",
    nodes,
    columns,
    sortBy: "Total",
    onSelect: (node) => {
      // Graphs have different units, so only one is drawn at a time.
      if (flame.whole !== node.graph) flame.zoomed = flame.whole = node.graph;
      flame.choose(node);
    },
  });
  const flame = new FlameGraph(table.tree, nodes[0], {
    onChoose: (node) => table.select(node),
    describe: (node) => `${node.name}: ${text(node, node.exactTotal)} (${ratioText(share(node))})`,
  });
  return {table, element: html("div", {class: "view stacked"}, flame.element, table.element)};
}
