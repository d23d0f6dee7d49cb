// A scrolling list that keeps only the rows in sight in the document.

const ROW_HEIGHT = 26;
// Browsers cut an element off at some millions of pixels, so a longer list scrolls faster instead.
const MAX_LIST_HEIGHT = 8e6;

class VirtualList {
  /** `renderRow(index)` returns an element that is ROW_HEIGHT high. */
  constructor(attributes, renderRow) {
    this.renderRow = renderRow;
    this.length = 0;
    this.spacer = html("div", {});
    this.rows = html("div", {class: "list-rows"});
    this.element = html("div", {class: "list", tabindex: 0, ...attributes}, this.spacer, this.rows);
    this.element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  get pageLength() {
    return Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT));
  }

  /** Pixels of rows that pass for each pixel scrolled. */
  get speed() {
    const height = this.length * ROW_HEIGHT;
    const inSight = this.element.clientHeight;
    return height <= MAX_LIST_HEIGHT ? 1 : (height - inSight) / (MAX_LIST_HEIGHT - inSight);
  }

  setLength(length) {
    this.length = length;
    this.rows.replaceChildren();
    this.spacer.style.height = `${Math.min(length * ROW_HEIGHT, MAX_LIST_HEIGHT)}px`;
    this.draw();
  }

  /** Scrolls as little as brings the row into sight, with `margin` rows on each side. */
  reveal(index, margin = 0) {
    const top = (index - margin) * ROW_HEIGHT;
    const bottom = (index + margin + 1) * ROW_HEIGHT - this.element.clientHeight;
    const offset = Math.min(top, Math.max(bottom, this.element.scrollTop * this.speed));
    this.element.scrollTop = offset / this.speed;
    this.draw();
  }

  draw() {
    const {scrollTop, clientHeight} = this.element;
    const offset = scrollTop * this.speed;
    const first = Math.floor(offset / ROW_HEIGHT);
    const end = Math.min(this.length, Math.ceil((offset + clientHeight) / ROW_HEIGHT));
    const rows = [];
    for (let index = first; index < end; index++) rows.push(this.renderRow(index));
    this.rows.style.top = `${scrollTop - (offset % ROW_HEIGHT)}px`;
    this.rows.replaceChildren(...rows);
  }
}
