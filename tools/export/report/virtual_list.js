// A scrolling list that keeps in the document only the rows in sight, and those with selected text.

import {clamp, html, onResize} from "./elements.js";

// Browsers cut an element off at some millions of pixels, so a longer list scrolls faster instead.
const MAX_LIST_HEIGHT = 8e6;
const MAX_SELECTED_ROWS = 5000;

export class VirtualList {
  /** `renderRow(index)` returns an element that is as high as the style sheet's `--row`. */
  constructor(attributes, renderRow) {
    this.renderRow = renderRow;
    this.length = 0;
    this.drawn = new Map();
    this.rows = html("div", {class: "list-rows"});
    this.element = html("div", {class: "list", tabindex: 0, ...attributes}, this.rows);
    this.element.addEventListener("scroll", () => this.draw());
    document.addEventListener("selectionchange", () => this.draw());
    onResize(this.element, () => this.draw());
  }

  get rowHeight() {
    return Number.parseFloat(getComputedStyle(this.element).getPropertyValue("--row"));
  }

  get pageLength() {
    return Math.max(1, Math.floor(this.element.clientHeight / this.rowHeight));
  }

  /** Pixels of rows that pass for each pixel scrolled. */
  get speed() {
    const height = this.length * this.rowHeight;
    const inSight = this.element.clientHeight;
    return height <= MAX_LIST_HEIGHT ? 1 : (height - inSight) / (MAX_LIST_HEIGHT - inSight);
  }

  /** Draws every row anew. */
  reset(length = this.length) {
    this.length = length;
    this.drawn.clear();
    this.rows.replaceChildren();
    this.draw();
  }

  /** Scrolls a row into sight: as little as it can or, if `centred`, to the middle. */
  reveal(index, centred) {
    const {rowHeight, speed} = this;
    const {scrollTop, clientHeight} = this.element;
    const top = index * rowHeight;
    const bottom = top + rowHeight - clientHeight;
    const offset = clamp(scrollTop * speed, bottom, top);
    if (offset === scrollTop * speed) return;
    const round = offset === top ? Math.floor : Math.ceil;
    this.element.scrollTop = round((centred ? (top + bottom) / 2 : offset) / speed);
    this.draw();
  }

  /** The rows from the first to the last that has selected text, as `[first, end]`. */
  selectedRange() {
    const selection = getSelection();
    if (selection.isCollapsed) return [0, 0];
    const range = selection.getRangeAt(0);
    const held = [...this.drawn].filter(([, row]) => range.intersectsNode(row));
    if (!held.length) return [0, 0];
    const indexes = held.map(([index]) => index);
    const first = Math.min(...indexes);
    return [first, Math.min(Math.max(...indexes) + 1, first + MAX_SELECTED_ROWS)];
  }

  draw() {
    if (!this.element.offsetParent) return;
    const {rowHeight} = this;
    this.rows.style.height = `${Math.min(this.length * rowHeight, MAX_LIST_HEIGHT)}px`;
    const {scrollTop, clientHeight} = this.element;
    const offset = scrollTop * this.speed;
    const end = Math.min(this.length, Math.ceil((offset + clientHeight) / rowHeight));
    const wanted = new Set();
    for (const [from, to] of [[Math.floor(offset / rowHeight), end], this.selectedRange()]) {
      for (let index = from; index < to; index++) wanted.add(index);
    }
    for (const [index, row] of this.drawn) {
      if (wanted.has(index)) continue;
      row.remove();
      this.drawn.delete(index);
    }
    // Text is selected and copied in the document's order, so the rows keep theirs.
    let next = null;
    for (const index of [...wanted].sort((a, b) => b - a)) {
      if (!this.drawn.has(index)) {
        this.drawn.set(index, this.rows.insertBefore(this.renderRow(index), next));
      }
      next = this.drawn.get(index);
      next.style.top = `${scrollTop - offset + index * rowHeight}px`;
    }
  }
}
