// Numbers and names as text. An integer past 2^53 arrives as a string, so that it stays exact.

export const DASH = "–";
export const LEAST_QUOTIENT = 1.1;
const GROUPED = new Intl.NumberFormat("en-US");
const ROUNDED = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});
const SMALL = new Intl.NumberFormat("en-US", {maximumSignificantDigits: 3});
const COMPACT = new Intl.NumberFormat("en-US", {notation: "compact", maximumSignificantDigits: 3});

export function exact(value) {
  if (value === null) return DASH;
  return /^-?\d+$/.test(value) ? GROUPED.format(BigInt(value)) : String(value);
}

export function rounded(value) {
  if (!Number.isFinite(value)) return DASH;
  return (value && Math.abs(value) < 0.1 ? SMALL : ROUNDED).format(value);
}

/** An integer in full, and anything else rounded. Past 2^53, a double's last digits are invented. */
export function amount(value) {
  if (typeof value !== "number" || Number.isSafeInteger(value)) return exact(value);
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toPrecision(6);
  return Math.abs(value) >= 1000 ? exact(Math.round(value)) : rounded(value);
}

/** Does a value of a record that overflowed stand at a limit of 64 bits? */
export function isSaturated(node, value) {
  return Boolean(node.overflow) && Math.abs(value) >= 2 ** 63;
}

export function seconds(value) {
  return `${value.toLocaleString("en-US")} s`;
}

export function compact(value) {
  return Number.isNaN(value) ? DASH : COMPACT.format(Number(value));
}

export function plural(count, noun) {
  return `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** `part / whole`, or NaN where either is unknown or the whole is 0. */
export function quotient(part, whole) {
  if (part === null || !Number(whole)) return NaN;
  const ratio = Number(part) / Number(whole);
  // Integers past 2^53 may differ and still become the same double.
  return ratio === 1 ? 1 + compareNumbers(part, whole) * Number.EPSILON : ratio;
}

/** Only none is 0% and only all is 100%. */
export function percentage(ratio) {
  const text = (100 * ratio).toFixed(2);
  if (ratio !== 0 && Number(text) === 0) return ratio > 0 ? "<0.01%" : ">-0.01%";
  if (ratio !== 1 && text === "100.00") return ratio < 1 ? ">99.99%" : ">100%";
  return `${text}%`;
}

/** A percentage, or from LEAST_QUOTIENT up a quotient, as in `tally show`. */
export function ratioText(ratio) {
  if (Number.isNaN(ratio)) return DASH;
  return Math.abs(ratio) < LEAST_QUOTIENT ? percentage(ratio) : `${rounded(ratio)}×`;
}

export function duration(nanoseconds) {
  const value = Number(nanoseconds);
  if (nanoseconds === null || !Number.isFinite(value)) return DASH;
  for (const [unit, size] of [
    ["s", 1e9],
    ["ms", 1e6],
    ["µs", 1e3],
  ]) {
    if (Math.abs(value) >= size) return `${(value / size).toFixed(2)} ${unit}`;
  }
  return `${Math.round(value)} ns`;
}

export function commonPrefixLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * A C++ name in `room` characters, without its outer scopes and if need be its end. Null if that
 * would lose the function's own name or the position `pivot`.
 */
function withoutScopes(text, room, pivot) {
  const [name, point] = /^(\w+\/|)(?:\w+::)+~?\w+/.exec(text) ?? ["", ""];
  const starts = [...name.matchAll(/::/g)]
    .map(({index}) => index + 2)
    .filter((start) => start <= pivot || pivot < point.length);
  const keeping = (end) => starts.find((start) => point.length + end - start < room);
  const start = keeping(text.length) ?? keeping(Math.max(name.length, pivot + 1) + 1);
  if (!start) return null;
  const rest = `${point}…${text.slice(start)}`;
  return rest.length > room ? `${rest.slice(0, room - 1)}…` : rest;
}

/** `text` in at most `room` characters, which include the position `pivot`. */
export function abridged(text, room, pivot) {
  if (text.length <= room) return text;
  const unscoped = withoutScopes(text, room, pivot);
  if (unscoped) return unscoped;
  const quarter = Math.floor(room / 4);
  const headLength = room - quarter - 1;
  if (pivot < headLength) return `${text.slice(0, headLength)}…${text.slice(-quarter)}`;
  const rest = text.slice(Math.min(pivot - 2 * quarter + 2, text.length - headLength));
  const end = rest.length > headLength ? `${rest.slice(0, headLength - 1)}…` : rest;
  return `${text.slice(0, quarter)}…${end}`;
}

/** A value that `<` orders exactly, with what is unknown first. */
export function orderable(value) {
  if (typeof value === "string") return BigInt(value);
  return value === null || Number.isNaN(value) ? -Infinity : value;
}

function compareNumbers(a, b) {
  const x = orderable(a);
  const y = orderable(b);
  return (x > y) - (x < y);
}

export function greatest(values) {
  return values.reduce((most, value) => (compareNumbers(value, most) > 0 ? value : most), null);
}
