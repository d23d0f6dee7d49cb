// The columns of a table. Each has a `title`, a `cell(node)`, and a number `key(node)` to sort by.
// One that is not `numeric` has a `width` in pixels. One that is `flat` does not add up along the
// tree, so that sorting by it lists the rows of all depths together.
//
// A measure is one number of each node: {title, read(node), text(value, node)}.

import {html, shareBar} from "./elements.js";
import {exact, isSaturated} from "./text.js";

const SHARE_WIDTH = 176;
const DIGIT_WIDTH = 8.4;
const LEAST_DIGITS = 9; // a small time or mean can be longer than a large one
const MEASURED_ROWS = 500;
const CELL_PADDING = 24;

/** The measure's value, or NaN if it overflowed or was switched off. */
export function measured({read}, node) {
  const value = read(node);
  return node.isOff || isSaturated(node, value) ? NaN : value;
}

export function measureText({read, text = exact}, node) {
  if (node.isOff) return "off";
  const value = read(node);
  return isSaturated(node, value) ? "overflowed" : text(value, node);
}

export function numberColumn(measure) {
  const {title, read, flat} = measure;
  return {title, flat, numeric: true, key: read, cell: (node) => measureText(measure, node)};
}

export function shareColumn(title, key, tone = () => "") {
  return {title, width: SHARE_WIDTH, key, cell: (node) => shareBar(key(node), tone(node))};
}

/** Room for a column's title and for its longest number, since a number is never cut short. */
export function fittedWidth({title, key, cell}, nodes) {
  const stride = Math.ceil(nodes.length / MEASURED_ROWS);
  const samples = nodes.filter((_, index) => index % stride === 0);
  let [largest, size] = [nodes[0], 0];
  for (const node of nodes) {
    const value = Math.abs(key(node));
    if (value > size) [largest, size] = [node, value];
  }
  const texts = [largest, ...samples].map((node) => html("div", {}, cell(node)).textContent);
  const digits = Math.max(LEAST_DIGITS, title.length + 2, ...texts.map((text) => text.length));
  return digits * DIGIT_WIDTH + CELL_PADDING;
}

/** Drops columns from the right until they fit in `room` pixels, but never the one `kept`. */
export function fittingColumns(columns, kept, room) {
  const shown = [...columns];
  for (const column of [...columns].reverse()) {
    const width = shown.reduce((sum, {width}) => sum + width, 0);
    if (width > room && column !== kept) shown.splice(shown.indexOf(column), 1);
  }
  return shown;
}
