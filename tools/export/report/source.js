// The view of source: the files and their counted lines, beside a listing.

import {codeLine, indexMarks} from "./code.js";
import {numberColumn} from "./columns.js";
import {measuredBy} from "./details.js";
import {fill, html} from "./elements.js";
import {TreeTable} from "./tree_table.js";
import {VirtualList} from "./virtual_list.js";

const HITS = {title: "Count", read: (node) => node.count};

/** A node for each file, and beneath it one for each line that has counts. */
function sourceNodes({files}, oldProfile) {
  const nodeOf = (file, line, count) => ({depth: line ? 1 : 0, file, line, count});
  return files.flatMap((file) => [
    {...nodeOf(file, 0, indexMarks(file).hottest), name: file.path, label: file.label},
    ...file.marks.map(([line, count, remarks]) => ({
      ...nodeOf(file, line, count),
      name: `${line}: ${file.lines?.[line - 1]?.trim() ?? remarks.join("; ")}`,
      zero: count === 0 && !(oldProfile && indexMarks(file.old).markAt.get(line)?.count),
      marks: file.oneWayLines.has(line) ? ["one way"] : undefined,
    })),
  ]);
}

function addOldLines(nodes, data) {
  for (const node of nodes) {
    const {markAt, hottest} = indexMarks(node.file.old);
    const count = node.line ? (markAt.get(node.line)?.count ?? null) : hottest;
    Object.assign(node, {profile: data, old: {count, profile: data.old}});
  }
}

/** The numbers of a file's lines. Those that its text lacks are listed if they matter. */
function listedLines(file, chosen) {
  const length = file.lines?.length ?? 0;
  const beyond = new Set([...file.marks.map(([line]) => line), chosen]);
  return [
    ...Array.from({length}, (_, index) => index + 1),
    ...[...beyond].filter((line) => line > length).sort((a, b) => a - b),
  ];
}

function hottestLine(node) {
  return node?.children.find(({count}) => count === node.count)?.line ?? 0;
}

class Listing {
  /** `onChoose(file, line)` hears of a click on a line. */
  constructor(onChoose) {
    Object.assign(this, {file: null, line: 0, lines: []});
    this.caption = html("span", {});
    this.problem = html("p", {class: "problem", hidden: ""});
    this.list = new VirtualList({"aria-label": "Source text"}, (index) => {
      const line = this.lines[index];
      const click = () => onChoose(this.file, line);
      return fill(codeLine(this.file, line, line === this.line), {click});
    });
    this.element = html(
      "section",
      {class: "panel listing"},
      html("div", {class: "toolbar"}, this.caption),
      this.problem,
      this.list.element,
    );
  }

  show(file, line) {
    const isNew = file !== this.file || !this.lines.includes(line);
    Object.assign(this, {file, line});
    if (isNew) this.lines = file ? listedLines(file, line) : [];
    const sides = file?.old ? "  ·  old and new counts" : "";
    this.caption.textContent = file ? file.path + sides : "No file to show.";
    const isBeyond = file?.lines && line > file.lines.length;
    this.problem.textContent = file?.problem ?? (isBeyond ? `this file has no line ${line}` : "");
    this.problem.hidden = !this.problem.textContent;
    if (isNew) this.list.reset(this.lines.length);
    const index = this.lines.indexOf(line);
    for (const [drawn, row] of this.list.drawn) row.classList.toggle("chosen", drawn === index);
    this.list.reveal(Math.max(index, 0), true);
  }
}

export function sourceView(report) {
  report.counterNodes(); // finds the branches that go one way
  const {data} = report;
  const nodes = sourceNodes(data, data.old);
  if (data.old) addOldLines(nodes, data);

  // A line without counts has no row, so its file's row stands for it.
  let wanted = null;
  const choose = (file, line) => {
    wanted = {file, line};
    const inFile = nodes.filter((node) => node.file === file);
    table.choose(inFile.find((node) => node.line === line) ?? inFile[0]);
  };
  const listing = new Listing(choose);
  const onShow = (node) => {
    if (node?.line || node?.file !== wanted?.file) wanted = null;
    listing.show(node?.file, node?.line || wanted?.line || hottestLine(node));
  };
  const table = new TreeTable(report, {
    noun: "place",
    nodes,
    ...measuredBy(report, HITS, [numberColumn(HITS)]),
    onShow,
    onEnter: () => listing.list.element.focus(),
  });
  return {
    table,
    element: html("div", {class: "view narrow"}, table.element, listing.element),
    place() {
      const isChosen = table.place().row;
      const line = isChosen && (table.shown?.line || wanted?.line);
      return {row: isChosen && (table.shown ?? table.chosen).file.path, line};
    },
    goTo({row, line}) {
      const file = data.files.find(({path}) => path === row);
      if (file && table.matches !== 0) choose(file, Math.max(0, Math.trunc(line) || 0));
    },
  };
}
