// Numbers as text, and searching. An integer past 2^53 arrives as a string, so that it stays exact.

const DASH = "–";
const LEAST_QUOTIENT = 1.1;
const GROUPED = new Intl.NumberFormat("en-US");
const ROUNDED = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});
const SMALL = new Intl.NumberFormat("en-US", {maximumSignificantDigits: 3});
const COMPACT = new Intl.NumberFormat("en-US", {notation: "compact", maximumSignificantDigits: 3});

function exact(value) {
  if (value === null) return DASH;
  return /^-?\d+$/.test(value) ? GROUPED.format(BigInt(value)) : String(value);
}

function rounded(value) {
  if (!Number.isFinite(value)) return DASH;
  return (value && Math.abs(value) < 0.1 ? SMALL : ROUNDED).format(value);
}

function seconds(value) {
  return `${value.toLocaleString("en-US")} s`;
}

function compact(value) {
  return Number.isNaN(value) ? DASH : COMPACT.format(Number(value));
}

function plural(count, noun) {
  return `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** `part / whole`, or NaN where either is unknown or the whole is 0. */
function quotient(part, whole) {
  return part === null || !Number(whole) ? NaN : Number(part) / Number(whole);
}

/** A percentage, or from LEAST_QUOTIENT up a quotient, as in `tally show`. */
function ratioText(ratio) {
  if (Number.isNaN(ratio)) return DASH;
  return Math.abs(ratio) < LEAST_QUOTIENT ? `${(100 * ratio).toFixed(2)}%` : `${rounded(ratio)}×`;
}

function duration(nanoseconds) {
  const value = Number(nanoseconds);
  if (!Number.isFinite(value)) return DASH;
  for (const [unit, size] of [
    ["s", 1e9],
    ["ms", 1e6],
    ["µs", 1e3],
  ]) {
    if (Math.abs(value) >= size) return `${(value / size).toFixed(2)} ${unit}`;
  }
  return `${Math.round(value)} ns`;
}

function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A value that `<` orders exactly, with what is unknown first. */
function orderable(value) {
  if (typeof value === "string") return BigInt(value);
  return value === null || Number.isNaN(value) ? -Infinity : value;
}

function compareNumbers(a, b) {
  const x = orderable(a);
  const y = orderable(b);
  return (x > y) - (x < y);
}

function greatest(values) {
  return values.reduce((most, value) => (compareNumbers(value, most) > 0 ? value : most), null);
}

/** What is typed in the search box: pieces that must appear in order, in any case. */
class Query {
  constructor(text) {
    this.pieces = text.toLowerCase().split("*").filter(Boolean);
    this.isEmpty = this.pieces.length === 0;
  }

  matches(text) {
    const lower = text.toLowerCase();
    let position = 0;
    for (const piece of this.pieces) {
      position = lower.indexOf(piece, position);
      if (position < 0) return false;
      position += piece.length;
    }
    return true;
  }

  /** `text` as DOM children, with the pieces that it holds marked. */
  highlight(text) {
    const lower = text.toLowerCase();
    const children = [];
    let position = 0;
    for (const piece of this.pieces) {
      const start = lower.indexOf(piece, position);
      if (start < 0) continue;
      const end = start + piece.length;
      children.push(text.slice(position, start), html("mark", {}, text.slice(start, end)));
      position = end;
    }
    return [...children, text.slice(position)];
  }
}
