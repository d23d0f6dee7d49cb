// Which rows of a tree are in sight, given what is open, searched for and sorted by.
// A node has a `name`. It may have a `depth`, a `label` that stands for the name beneath its
// parent, the `fullName` if the name is a short one, a `file` and `line`, `marks`, and be `zero`.

import {Query} from "./query.js";

const SMALL_TREE = 60; // starts fully open
const FIRST_CHILDREN = 8; // shown of an open node's many, before a row that stands for the rest
const NO_CHILDREN = Object.freeze([]);

/** Gives nodes that are in preorder their `parent` and `children`, and returns the root. */
export function linkNodes(nodes) {
  const path = [{depth: -1, children: [], open: true, complete: true}];
  nodes.forEach((node, index) => {
    node.depth ??= 0;
    node.index = index;
    node.children = NO_CHILDREN;
    node.parent = path[node.depth];
    if (node.parent.children === NO_CHILDREN) node.parent.children = [];
    node.previous = node.parent.children.at(-1);
    if (node.previous) node.previous.next = node;
    node.parent.children.push(node);
    path[node.depth + 1] = node;
  });
  return path[0];
}

export class Tree {
  constructor(nodes) {
    this.nodes = nodes;
    this.root = linkNodes(nodes);
    this.query = new Query();
    this.hidesZeros = true;
    this.rankOf = (node) => node.index; // rows are in its rising order
    this.isListed = null; // if set, it picks nodes for one list that takes the tree's place
    this.revealed = new Set(); // in sight, whatever else would hide them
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

  /** What names a node in an address: its name, and its number if an earlier one has that too. */
  keyOf(node) {
    const nth = this.nodes.filter(({name}) => name === node.name).indexOf(node);
    return nth ? `${node.name}\t${nth + 1}` : node.name;
  }

  find(key) {
    const [wanted, nth = 1] = key.split("\t");
    return this.nodes.filter(({name, fullName}) => name === wanted || fullName === wanted)[nth - 1];
  }

  /** Keeps what matches, with what is above and beneath it. Returns the number of matches. */
  search(query) {
    this.query = query;
    let matches = 0;
    if (query.isEmpty) return matches;
    for (const node of this.nodes) {
      node.matched = query.matches(node);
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

  /** Makes sure that the node has a row. */
  reveal(node) {
    for (let above = node; above.parent; above = above.parent) {
      this.revealed.add(above);
      if (this.isListed) return;
      this.setOpen(above.parent, true);
    }
  }

  /** Do the search and the choice of zeros let it through? */
  isWanted(node) {
    if (this.query.isEmpty) return !(node.zero && this.hidesZeros);
    return this.isListed ? node.matched : node.beneathMatch || node.aboveMatch;
  }

  sorted(nodes) {
    if (nodes.length < 2) return nodes;
    // Comparing the nodes themselves would miss the cache, and take several times as long.
    const ranks = nodes.map(this.rankOf);
    const indexes = nodes.map(({index}) => index);
    return nodes
      .map((_, place) => place)
      .sort((a, b) => (ranks[a] > ranks[b]) - (ranks[a] < ranks[b]) || indexes[a] - indexes[b])
      .map((place) => nodes[place]);
  }

  childRows(node) {
    if (node.sortedBy !== this.rankOf) node.children = this.sorted(node.children);
    node.sortedBy = this.rankOf;
    const kept = node.children.filter((child) => this.isWanted(child) || this.revealed.has(child));
    if (node.complete || !this.query.isEmpty || kept.length <= FIRST_CHILDREN + 2) return kept;
    const isShown = (child, index) => index < FIRST_CHILDREN || this.revealed.has(child);
    const rest = kept.filter((child, index) => !isShown(child, index));
    const more = {rest, parent: node, depth: node.depth + 1, children: NO_CHILDREN};
    return [...kept.filter(isShown), ...(rest.length ? [more] : [])];
  }

  rows() {
    if (this.isListed) {
      const hasRow = (node) =>
        (this.isListed(node) && this.isWanted(node)) || this.revealed.has(node);
      return this.sorted(this.nodes.filter(hasRow));
    }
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
