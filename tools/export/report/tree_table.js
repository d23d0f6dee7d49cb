// A searchable, sortable, collapsible table over a Tree. A flat list is a tree without depth.
//
// The reader's place survives whatever is done to the table. `chosen` is the node that the reader
// picked last, and `found` the one that a search picked since. `shown` is the node that the rest of
// the view is about. It is the selected row's, unless that row stands for others.

import {placeText, sourceAddress} from "./address.js";
import {clamp, fill, html, keyHandler, replaceContent} from "./elements.js";
import {Grid, NAME_COLUMN} from "./grid.js";
import {markButtons} from "./marks.js";
import {Query} from "./query.js";
import {exact, orderable, plural} from "./text.js";
import {Tree} from "./tree.js";

export class TreeTable {
  /**
   * `columns` follow the one of names. `sortBy` is the title of the one that sorts at first, and
   * `main` that of the number that matters most. `onShow` hears of each new `shown`, which is null
   * if there are no rows.
   */
  constructor(report, {noun, nodes, columns, sortBy, main = sortBy, onShow, onEnter}) {
    Object.assign(this, {report, noun, onShow, onEnter, chosen: null, found: null});
    const titled = (wanted) => columns.find(({title}) => title === wanted);
    this.tree = new Tree(nodes);
    this.firstSort = titled(sortBy);
    this.grid = new Grid({
      noun,
      columns,
      tree: this.tree,
      main: titled(main),
      onSort: (column) => this.sortAgain(column),
      onClick: (index, event) => this.click(index, event),
    });
    fill(this.grid.list.element, {keydown: this.makeKeyHandler()});
    this.status = html("span", {role: "status"});
    this.notice = html("p", {class: "notice", hidden: ""});
    this.zeros = html("input", {type: "checkbox", change: () => this.showZeros()});
    this.element = html(
      "section",
      {class: "panel"},
      this.makeToolbar(),
      this.notice,
      this.grid.element,
    );
    this.sort(this.firstSort);
    this.setQuery(new Query());
  }

  makeToolbar() {
    const setAllOpen = (open) => () => {
      this.tree.setAllOpen(open);
      this.refresh();
    };
    this.openers = [
      html("button", {click: setAllOpen(true)}, "Open all"),
      html("button", {click: setAllOpen(false)}, "Close all"),
    ];
    return html(
      "div",
      {class: "toolbar"},
      this.status,
      markButtons(this.tree.nodes, (text) => this.report.search(text)),
      this.tree.nodes.some((node) => node.zero) && html("label", {}, this.zeros, "Zeros"),
      this.openers,
      this.grid.chooser,
    );
  }

  makeKeyHandler() {
    const {grid, tree} = this;
    const moveTo = (index) =>
      grid.rows.length && this.chooseRow(clamp(index, 0, grid.rows.length - 1));
    const move = (distance) => moveTo(grid.rows.indexOf(grid.selected) + distance);
    const isOpen = () =>
      grid.isTree && grid.selected?.children.length && tree.isOpen(grid.selected);
    return keyHandler({
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(grid.list.pageLength),
      PageUp: () => move(-grid.list.pageLength),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      ArrowRight: () => (isOpen() ? move(1) : this.toggle()),
      ArrowLeft: () => {
        if (isOpen()) this.toggle();
        else if (grid.isTree && grid.selected?.depth)
          moveTo(grid.rows.indexOf(grid.selected.parent));
      },
      " ": () => this.toggle(),
      Enter: () => (grid.selected?.rest ? this.toggle() : this.shown && this.onEnter(this.shown)),
    });
  }

  focus() {
    this.grid.list.element.focus();
  }

  /** The parameters of an address that `goTo` follows. */
  place() {
    const {column, descending} = this.grid.order;
    const isReversed = descending !== Boolean(column.key);
    const node = this.chosen || this.found ? (this.shown ?? this.chosen) : null;
    return {
      row: node && this.tree.keyOf(node),
      sort: (column !== this.firstSort || isReversed) && (isReversed ? "-" : "") + column.title,
      zeros: this.zeros.checked && "1",
    };
  }

  /** In a comparison, the index of a `record` may stand for the `row`. */
  goTo({row, record, sort = "", zeros}, query) {
    const columns = [NAME_COLUMN, ...this.grid.columns];
    const column = columns.find(({title}) => title === sort.replace(/^-/, ""));
    this.sort(column ?? this.firstSort, sort.startsWith("-"));
    this.zeros.checked = Boolean(zeros);
    this.tree.hidesZeros = !zeros;
    this.setQuery(query);
    const ofRecord = () => this.tree.nodes.find((node) => node.record === Number(record));
    this.chosen = (record ? ofRecord() : row && this.tree.find(row)) || null;
    this.rebuild(this.matches === 0 ? null : this.chosen);
    this.found = query.isEmpty || this.chosen ? null : this.shown;
    if (row && !this.chosen) this.say(`This report has no ${this.noun} “${row}”.`);
  }

  /** Names go up, in the order given, and numbers down, with the unknown ones last. */
  sort(column, isReversed = false) {
    const {key} = column;
    this.tree.rankOf = (node) => {
      const value = key ? orderable(key(node)) : -node.index;
      if (value === -Infinity) return Infinity;
      return isReversed ? value : -value;
    };
    this.tree.isListed = column.flat && this.grid.hasDepth ? (node) => key(node) !== null : null;
    this.grid.order = {column, descending: Boolean(key) !== isReversed};
    for (const button of this.openers) button.hidden = !this.grid.isTree;
  }

  /** Sorting by the same column again reverses the order. */
  sortAgain(column) {
    const {column: last, descending} = this.grid.order;
    this.sort(column, column === last && descending === Boolean(column.key));
    this.grid.list.element.scrollTop = 0;
    this.rebuild((this.chosen || this.found) && this.shown);
  }

  showZeros() {
    this.tree.hidesZeros = !this.zeros.checked;
    this.rebuild(this.shown);
  }

  setQuery(query) {
    const matches = this.tree.search(query);
    const all = plural(this.tree.nodes.length, this.noun);
    this.matches = query.isEmpty ? null : matches;
    this.status.textContent = query.isEmpty ? all : `${exact(matches)} of ${all} match`;
  }

  /**
   * Typing picks the first match, unless the chosen row matches. Deleting picks nothing new, so
   * that clearing a search leaves what it found or, if that was nothing, the row from before it.
   */
  search(query) {
    if (query.text === this.tree.query.text) return;
    const isDeleting = this.tree.query.text.includes(query.text);
    this.setQuery(query);
    if (query.isEmpty) {
      [this.chosen, this.found] = [this.found ?? this.chosen, null];
      this.rebuild(this.chosen);
    } else if (isDeleting) {
      const candidates = [this.found, this.chosen, this.shown];
      this.rebuild(candidates.find((node) => node && this.tree.isWanted(node)));
    } else {
      this.rebuild(this.chosen?.matched && this.chosen);
      this.found = this.shown;
    }
  }

  /** Makes the row that the reader sees the chosen one. */
  keepShown() {
    if (this.shown && !this.tree.query.isEmpty) [this.chosen, this.found] = [this.shown, null];
  }

  /** Chooses a node, though it may be inside closed ones, zero, or not match the search. */
  choose(node) {
    [this.chosen, this.found] = [node, null];
    this.tree.reveal(node);
    this.refresh(node);
  }

  chooseRow(index) {
    const node = this.grid.rows[index];
    if (!node.rest) [this.chosen, this.found] = [node, null];
    this.selectRow(index, false);
  }

  /** Starts the rows afresh. It selects `node`, or else the first match or the first row. */
  rebuild(node) {
    this.tree.revealed.clear();
    if (node) this.tree.reveal(node);
    this.refresh(node || null);
  }

  /** Lists the rows again. It selects `node` or, if that is hidden, the nearest row above it. */
  refresh(node = this.shown) {
    const rows = this.tree.rows();
    this.say(!rows.length && this.whyEmpty());
    this.grid.setRows(rows);
    let index = -1;
    for (let above = node; above?.parent && index < 0; above = above.parent) {
      index = rows.indexOf(above);
    }
    if (index < 0 && !this.tree.query.isEmpty) index = rows.findIndex((row) => row.matched);
    this.selectRow(Math.max(index, 0), true);
  }

  selectRow(index, centred) {
    this.grid.select(index, centred);
    const node = this.grid.selected;
    if (node?.rest) return;
    this.shown = node;
    this.onShow(node);
  }

  whyEmpty() {
    const {query} = this.tree;
    const button = (text, click) => html("button", {click}, text);
    if (query.isEmpty && this.tree.isListed) return `No ${this.noun} has a value in this column.`;
    if (query.isEmpty) {
      const isOff = ({isOff}) => isOff;
      const {nodes} = this.tree;
      const state = nodes.every(isOff) ? "off" : nodes.some(isOff) ? "zero or off" : "zero";
      return [`Every ${this.noun} is ${state}. `, button("Show them", () => this.zeros.click())];
    }
    const [file] = query.files;
    const place = {file, line: query.line};
    return [
      `No ${this.noun} matches “${query.text}”. `,
      button("Clear the search", () => this.report.search("")),
      file && [" or open ", html("a", {href: sourceAddress(place)}, placeText(place))],
    ];
  }

  say(content) {
    this.notice.hidden = !content;
    replaceContent(this.notice, content);
  }

  toggle() {
    const node = this.grid.selected;
    if (node?.rest) {
      node.parent.complete = true;
      this.choose(node.rest[0]);
    } else if (node?.children.length && this.grid.isTree) {
      this.tree.setOpen(node, !this.tree.isOpen(node));
      this.refresh();
    }
  }

  click(index, event) {
    this.chooseRow(index);
    if (event.target.closest("a")) return;
    const isTwisty = event.target.matches(".twisty");
    if (this.grid.selected.rest || isTwisty || event.detail === 2) this.toggle();
  }
}
