// Draws the headings and rows of a Tree, in as many columns as there is room for.

import {fittedWidth, fittingColumns} from "./columns.js";
import {clamp, classes, html, onResize} from "./elements.js";
import {badge} from "./marks.js";
import {abridged, commonPrefixLength, exact} from "./text.js";
import {VirtualList} from "./virtual_list.js";

export const NAME_COLUMN = {title: "Name"};
const NAME_WIDTHS = [190, 280]; // what names are given before any column, however short or long
const CHARACTER_WIDTH = 7.55; // of a name's font
const INDENT_WIDTH = 14;
const TWISTY_WIDTH = 20;
const NAME_PADDING = 16;
const TWO_LINE_HEIGHT = 32; // a row this high lets its name take two lines

const labelOf = (node) => node.label ?? node.name;

export class Grid {
  /** `main` is the column that a narrow screen keeps, unless another number sorts the rows. */
  constructor({noun, tree, columns, main, onSort, onClick}) {
    Object.assign(this, {noun, tree, columns, main, onSort, onClick});
    this.hasDepth = tree.nodes.some((node) => node.depth > 0);
    this.rows = [];
    this.selected = null;
    this.order = {column: NAME_COLUMN, descending: false};
    const longest = tree.nodes.reduce((most, node) => Math.max(most, labelOf(node).length), 0);
    this.leastNameWidth = clamp((longest + 10) * CHARACTER_WIDTH, ...NAME_WIDTHS);
    for (const column of columns) column.width ??= fittedWidth(column, tree.nodes);
    this.head = html("div", {class: "head", role: "row"});
    this.list = new VirtualList({role: "rowgroup"}, (index) => this.renderRow(index));
    const numbers = columns.filter((column) => column.numeric);
    this.chooser = html(
      "select",
      {
        "aria-label": "The number to show and sort by",
        change: () => onSort(numbers[this.chooser.selectedIndex]),
      },
      numbers.map(({title}) => html("option", {}, title)),
    );
    this.element = html(
      "div",
      {class: "grid", role: "treegrid", "aria-label": `${noun}s`},
      this.head,
      this.list.element,
    );
    onResize(this.element, () => {
      if (!this.element.offsetParent || this.width === this.list.element.clientWidth) return;
      this.layOut();
      if (this.selected) this.list.reveal(this.rows.indexOf(this.selected), true);
    });
  }

  get isTree() {
    return this.hasDepth && !this.tree.isListed;
  }

  layOut() {
    const {column: sorted, descending} = this.order;
    const kept = sorted.numeric ? sorted : this.main;
    this.width = this.list.element.clientWidth;
    this.shown = fittingColumns(this.columns, kept, this.width - this.leastNameWidth);
    this.nameWidth = this.shown.reduce((rest, {width}) => rest - width, this.width);
    this.nameLines = this.list.rowHeight < TWO_LINE_HEIGHT ? 1 : 2;
    const widths = this.shown.map(({width}) => `${width}px`);
    this.element.style.setProperty("--columns", `minmax(0,1fr) ${widths.join(" ")}`);
    this.chooser.value = kept.title;
    this.chooser.hidden = this.columns.every((one) => !one.numeric || this.shown.includes(one));

    // Headings last, so that one keeps the focus while it sorts.
    this.headings ??= new Map(
      [NAME_COLUMN, ...this.columns].map((column) => [column, this.renderHeading(column)]),
    );
    for (const [column, heading] of this.headings) {
      heading.hidden = column !== NAME_COLUMN && !this.shown.includes(column);
      if (column !== sorted) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    }
    this.list.reset(this.rows.length);
  }

  setRows(rows) {
    this.rows = rows;
    this.layOut();
  }

  /** The rows are not drawn again, as that would clear any text that is selected in them. */
  select(index, centred) {
    this.selected = this.rows[index] ?? null;
    for (const [drawn, row] of this.list.drawn) row.setAttribute("aria-selected", drawn === index);
    if (!this.selected) return this.list.element.removeAttribute("aria-activedescendant");
    this.list.element.setAttribute("aria-activedescendant", `${this.noun}-${index}`);
    this.list.reveal(index, centred);
  }

  renderHeading(column) {
    return this.head.appendChild(
      html(
        "div",
        {role: "columnheader", class: column.numeric ? "number" : null},
        html("button", {click: () => this.onSort(column)}, column.title),
      ),
    );
  }

  /** As much of a name as fits in `width`, with the part that sets it apart from its siblings. */
  fittedLabel(node, width) {
    const textOf = this.tree.isListed ? ({name}) => name : labelOf;
    const text = textOf(node);
    const room = Math.max(12, this.nameLines * Math.floor(width / CHARACTER_WIDTH));
    const pivots = [node.previous, node.next].map((sibling) =>
      sibling ? commonPrefixLength(text, textOf(sibling)) : 0,
    );
    return abridged(text, room, Math.max(...pivots));
  }

  renderName(node) {
    const indent = this.isTree ? Math.min(INDENT_WIDTH * node.depth, this.nameWidth / 3) : 8;
    const marks = node.marks ?? [];
    const width = this.nameWidth - indent - NAME_PADDING - (this.isTree ? TWISTY_WIDTH : 0);
    // Where the name needs the room, a mark shrinks to a dot.
    const wordsWidth = marks.reduce((sum, mark) => sum + 20 + CHARACTER_WIDTH * mark.length, 0);
    const wanted = node.rest ? 0 : (CHARACTER_WIDTH * labelOf(node).length) / this.nameLines;
    const hasDots = width - wordsWidth < Math.min(wanted, NAME_WIDTHS[0]);
    const label = node.rest
      ? `${exact(node.rest.length)} more…`
      : this.fittedLabel(node, width - (hasDots ? 14 * marks.length : wordsWidth));
    return html(
      "div",
      {
        role: "gridcell",
        class: classes("title", hasDots && "dots"),
        title: node.fullName ?? node.name ?? null,
        style: `padding-left:${4 + indent}px`,
      },
      this.isTree && html("span", {class: "twisty"}),
      html("span", {class: "name"}, node.rest ? label : this.tree.query.highlight(label)),
      marks.map(badge),
      this.tree.isListed && node.caller && html("span", {class: "caller"}, `← ${node.caller}`),
    );
  }

  renderRow(index) {
    const node = this.rows[index];
    const isParent = this.isTree && node.children.length > 0;
    const cell = (column) =>
      html("div", {role: "gridcell", class: column.numeric ? "number" : null}, column.cell(node));
    return html(
      "div",
      {
        id: `${this.noun}-${index}`,
        role: "row",
        class: classes("row", isParent && "parent", node.zero && "zero", node.rest && "more"),
        "aria-level": this.isTree ? node.depth + 1 : 1,
        "aria-selected": node === this.selected,
        "aria-expanded": isParent ? Boolean(this.tree.isOpen(node)) : null,
        click: (event) => this.onClick(index, event),
      },
      this.renderName(node),
      !node.rest && this.shown.map(cell),
    );
  }
}
