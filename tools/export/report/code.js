// Lines of source with their counts, and links to them. A file has a `path`, `marks` as
// `[line, count, remarks]`, and `lines` or a `problem` with reading them, or both.

import {sourceAddress} from "./address.js";
import {classes, html} from "./elements.js";
import {badge} from "./marks.js";
import {amount, greatest} from "./text.js";

const EXCERPT_BEFORE = 2;
const EXCERPT_AFTER = 9;
const LOCATION_WIDTH = 170;

/** Gives each file a `label`: as little of the end of its path as no other file has. */
function labelFiles(files) {
  let unlabelled = files;
  for (let length = 1; unlabelled.length; length++) {
    const counts = new Map();
    for (const file of unlabelled) {
      file.label = file.path.split("/").slice(-length).join("/");
      counts.set(file.label, (counts.get(file.label) ?? 0) + 1);
    }
    unlabelled = unlabelled.filter(({label, path}) => counts.get(label) > 1 && label !== path);
  }
}

/** In a comparison, `file.old` has the old counts of the same records, on their new lines. */
export function prepareFiles({files, runs, old}) {
  labelFiles(files);
  files.forEach((file, index) => {
    Object.assign(file, {
      index,
      runs,
      oneWayLines: new Set(),
      old: old && {...old.files[index], runs: old.runs},
    });
  });
}

export function indexMarks(file) {
  file.markAt ??= new Map(file.marks.map(([line, count, remarks]) => [line, {count, remarks}]));
  file.hottest ??= greatest(file.marks.map(([, count]) => count));
  return file;
}

/** A line's count, which in a comparison is a mean per run. */
function hitsCell(file, line, isCompared) {
  const textOf = (count) => amount(isCompared && file.runs > 1 ? count / file.runs : count);
  const count = indexMarks(file).markAt.get(line)?.count ?? null;
  const heat = count > 0 ? 0.08 + 0.5 * (count / file.hottest) ** 0.4 : 0;
  const digits = Math.max(textOf(file.hottest).length, isCompared ? "999.99".length : 0);
  return html(
    "span",
    {class: "hits", style: `--heat:${heat};--digits:${digits}`},
    count !== null && textOf(count),
  );
}

export function codeLine(file, line, isChosen) {
  const remarks = indexMarks(file).markAt.get(line)?.remarks ?? [];
  return html(
    "div",
    {class: classes("code", isChosen && "chosen")},
    [file.old, file].map((side) => side && hitsCell(side, line, Boolean(file.old))),
    html("span", {class: "line"}, String(line)),
    html("span", {}, file.lines?.[line - 1]),
    file.oneWayLines.has(line) && badge("one way"),
    remarks.map((remark) => html("span", {class: "remark"}, remark)),
  );
}

export function sourceLink({file, line}) {
  if (!file) return null;
  return html(
    "a",
    {class: "place", href: sourceAddress({file, line}), title: file.path, tabindex: -1},
    html("span", {}, file.label),
    line > 0 && `:${line}`,
  );
}

export const LOCATION_COLUMN = {
  title: "Location",
  width: LOCATION_WIDTH,
  flat: true,
  key: ({file, line}) => (file ? -(file.index * 2 ** 32 + line) : null),
  cell: sourceLink,
};

export function sourceExcerpt({file, line}) {
  if (!file || !line) return null;
  const lines = [];
  const last = Math.min(file.lines?.length ?? 0, line + EXCERPT_AFTER);
  for (let shown = Math.max(1, line - EXCERPT_BEFORE); shown <= last; shown++) {
    lines.push(codeLine(file, shown, shown === line));
  }
  return [
    html("h3", {}, file.old ? "New source, with old and new counts" : "Source"),
    file.problem && html("p", {class: "problem"}, file.problem),
    lines.length > 0 && html("div", {class: "excerpt"}, lines),
  ];
}
