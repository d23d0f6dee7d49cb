// The page's address says where the reader is: `#TAB?row=NAME&search=TEXT`, and so on.

/** A parameter without a value is left out. */
export function addressOf(tab, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const text = new URLSearchParams(given).toString().replace(/%2F|%3A/g, decodeURIComponent);
  return `#${tab}${text && "?"}${text}`;
}

export function readAddress() {
  const [, tab, text] = /^#?([^?]*)(.*)$/.exec(location.hash);
  return {tab, parameters: Object.fromEntries(new URLSearchParams(text))};
}

export function sourceAddress({file, line}) {
  return addressOf("source", {row: file.path, line});
}

export function placeText({file, line}) {
  return line ? `${file.label}:${line}` : file.label;
}
