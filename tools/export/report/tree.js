// Which rows of a tree are in sight, given what is open, searched for and sorted by.
// A node has a `name`, which is searched, and may have a `depth` and be marked `zero`.

const SMALL_TREE = 60; // starts fully open
const FIRST_CHILDREN = 8; // shown of an open node's many, before a row that stands for the rest

class Tree {
  /** `nodes` are in preorder. */
  constructor(nodes) {
    this.nodes = nodes;
    this.root = {depth: -1, children: [], open: true, complete: true};
    this.query = new Query("");
    this.hidesZeros = true;
    this.compare = () => 0;
    const path = [this.root];
    nodes.forEach((node, index) => {
      node.depth ??= 0;
      node.index = index;
      node.parent = path[node.depth];
      node.children = [];
      node.parent.children.push(node);
      path[node.depth + 1] = node;
    });
    for (const node of nodes) {
      const isOnlyChild = node.parent.children.length === 1;
      node.open = nodes.length <= SMALL_TREE || node.depth === 0 || isOnlyChild;
      node.complete = nodes.length <= SMALL_TREE || (isOnlyChild && node.parent.complete);
    }
    for (const node of this.bottomUp()) {
      if (!node.zero) node.parent.zero = false;
    }
  }

  bottomUp() {
    return [...this.nodes].reverse();
  }

  /** Keeps what matches, with what is above and beneath it. Returns the number of matches. */
  search(query) {
    this.query = query;
    let matches = 0;
    for (const node of this.nodes) {
      node.matched = !query.isEmpty && query.matches(node.name);
      node.beneathMatch = node.matched || Boolean(node.parent.beneathMatch);
      node.aboveMatch = node.openInSearch = false;
      matches += node.matched;
    }
    for (const node of this.bottomUp()) {
      if (node.matched || node.aboveMatch) node.parent.aboveMatch = node.parent.openInSearch = true;
    }
    return matches;
  }

  // A search has its own set of open rows, so that clearing it leaves the tree much as it was.
  isOpen(node) {
    return this.query.isEmpty ? node.open : node.openInSearch;
  }

  setOpen(node, open) {
    node[this.query.isEmpty ? "open" : "openInSearch"] = open;
  }

  setAllOpen(open) {
    for (const node of this.nodes) {
      this.setOpen(node, open);
      node.complete ||= open;
    }
  }

  openPathTo(node) {
    if (!this.isKept(node)) return;
    for (; node.parent; node = node.parent) {
      this.setOpen(node.parent, true);
      node.parent.complete ||= !this.childRows(node.parent).includes(node);
    }
  }

  isKept(node) {
    return this.query.isEmpty
      ? !(node.zero && this.hidesZeros)
      : node.beneathMatch || node.aboveMatch;
  }

  childRows(node) {
    if (node.sortedBy !== this.compare) {
      node.children.sort((a, b) => this.compare(a, b) || a.index - b.index);
      node.sortedBy = this.compare;
    }
    const kept = node.children.filter((child) => this.isKept(child));
    if (node.complete || !this.query.isEmpty || kept.length <= FIRST_CHILDREN + 2) return kept;
    const rest = {
      rest: kept.slice(FIRST_CHILDREN),
      parent: node,
      depth: node.depth + 1,
      children: [],
    };
    return [...kept.slice(0, FIRST_CHILDREN), rest];
  }

  rows() {
    const rows = [];
    const pending = this.childRows(this.root).reverse();
    while (pending.length) {
      const node = pending.pop();
      rows.push(node);
      if (!node.children.length || !this.isOpen(node)) continue;
      for (const child of this.childRows(node).reverse()) pending.push(child);
    }
    return rows;
  }
}
