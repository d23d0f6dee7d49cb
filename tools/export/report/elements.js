// Small pieces of the page. Strings only ever become text nodes, so a name cannot become markup.

import {LEAST_QUOTIENT, ratioText} from "./text.js";

export function fill(element, attributes, ...children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value !== null) element.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

/** An attribute that is a function listens for the event of that name; a null one is left out. */
export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function replaceContent(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

/** A keydown listener that runs `actions[event.key]`. */
export function keyHandler(actions) {
  return (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key))
      return;
    event.preventDefault();
    actions[event.key]();
  };
}

export function onResize(element, listener) {
  new ResizeObserver(listener).observe(element);
}

export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** A class attribute of those names that are not false. */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/** A ratio as text, beside a bar if it is a share. */
export function shareBar(ratio, tone = "") {
  if (!(Math.abs(ratio) < LEAST_QUOTIENT))
    return html("div", {class: "share"}, html("span", {}, ratioText(ratio)));
  const width = 100 * clamp(ratio, 0, 1);
  return html(
    "div",
    {class: "share"},
    html("span", {}, ratioText(ratio)),
    html("div", {class: `bar ${tone}`}, html("i", {style: `width:${width}%`})),
  );
}
