// Small pieces of the page. Strings only ever become text nodes, so a name cannot become markup.

function fill(element, attributes, children) {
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
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function replaceContent(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

/** A keydown listener that runs `actions[event.key]`. */
function keyHandler(actions) {
  return (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key))
      return;
    event.preventDefault();
    actions[event.key]();
  };
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** A ratio as text, beside a bar if it is a share. */
function shareBar(ratio, tone = "") {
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

/** Tiles for `[label, text]` pairs; a false entry is left out. */
function facts(pairs) {
  return html(
    "dl",
    {class: "facts"},
    pairs
      .filter(Boolean)
      .map(([label, text]) => html("div", {}, html("dt", {}, label), html("dd", {}, text))),
  );
}

/** A view of a table, and beside it what `describe` makes of the chosen row. */
function tableWithDetails(options, describe, layout = "") {
  const details = html("aside", {class: "panel details", "aria-label": "Details"});
  const onSelect = (node) => replaceContent(details, node && describe(node));
  const table = new TreeTable({...options, onSelect});
  return {table, element: html("div", {class: `view ${layout}`}, table.element, details)};
}

const SHARE_WIDTH = "176px";

function numberColumn(title, key, text = exact) {
  return {title, numeric: true, key, cell: (node) => text(key(node))};
}

function shareColumn(title, key, tone = () => "") {
  return {title, width: SHARE_WIDTH, key, cell: (node) => shareBar(key(node), tone(node))};
}
