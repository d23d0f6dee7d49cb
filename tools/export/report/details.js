// The panel that describes the chosen row.

import {sourceLink} from "./code.js";
import {measureText} from "./columns.js";
import {comparedColumns, sideText} from "./comparison.js";
import {html, replaceContent} from "./elements.js";
import {explainMarks} from "./marks.js";
import {DASH, duration, percentage} from "./text.js";
import {TreeTable} from "./tree_table.js";

/** The options of a TreeTable whose main number is `measure`, or in a comparison its change. */
export function measuredBy({data}, measure, columns, comparedExtras = []) {
  return data.old
    ? {columns: [...comparedColumns(measure), ...comparedExtras], sortBy: "Change"}
    : {columns, sortBy: measure.title};
}

/** A view of a table, and beside it what `describe` makes of the chosen row. */
export function tableWithDetails(report, options, describe, layout = "") {
  const details = html("aside", {class: "panel details", "aria-label": "Details"});
  let described;
  const onShow = (node) => {
    if (node === described) return;
    described = node;
    replaceContent(details, node ? describe(node) : html("p", {class: "empty"}, "No row to show."));
    details.scrollTop = 0;
  };
  const table = new TreeTable(report, {onEnter: report.showSource, ...options, onShow});
  return {table, element: html("div", {class: `view ${layout}`}, table.element, details)};
}

export function timeOnText({onTime, onShare, onTimeIsBound}) {
  const least = onTimeIsBound ? "at least " : "";
  return `On for ${least}${duration(onTime)} (${percentage(onShare)} of the time)`;
}

export function recordHeading(node) {
  return [
    html("h2", {}, node.name),
    sourceLink(node),
    node.fullName && html("details", {}, html("summary", {}, "Full name"), node.fullName),
    explainMarks(node),
    node.onTime && html("p", {}, timeOnText(node)),
    node.oldName && html("p", {class: "name"}, `Was ${node.oldName}`),
  ];
}

/**
 * Tiles for the `[label, text]` pairs that `list(node)` gives, of which a false one is left out. In
 * a comparison it is a table of old and new.
 */
export function facts(node, list) {
  const factsOf = (side) => {
    const pairs = side.absent ? [] : list(side).filter(Boolean);
    return new Map(side.isOff ? pairs.slice(0, 1).map(([label]) => [label, "off"]) : pairs);
  };
  if (!node.old) {
    const tile = ([label, text]) => html("div", {}, html("dt", {}, label), html("dd", {}, text));
    return html("dl", {class: "facts"}, [...factsOf(node)].map(tile));
  }
  const sides = [node.old, node].map(factsOf);
  const row = (tag, label, texts) =>
    html(
      "tr",
      {},
      html("th", {}, label),
      texts.map((text) => html(tag, {class: "number"}, text)),
    );
  return html(
    "table",
    {class: "compared"},
    row("th", "", ["Old", "New"]),
    [...new Set([...sides[1].keys(), ...sides[0].keys()])].map((label) =>
      row(
        "td",
        label,
        sides.map((side) => side.get(label) ?? DASH),
      ),
    ),
  );
}

/** The facts of a measure that adds up: its total and, if there were several runs, their mean. */
export function totalFacts(measure, node) {
  const mean = () => sideText(measure, node, node);
  return [
    [measure.title, measureText(measure, node)],
    node.profile.runs > 1 && [`${measure.title} per run`, mean()],
  ];
}
