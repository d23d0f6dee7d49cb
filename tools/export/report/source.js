// Source text with its counts. A file has a `path`, and `marks` as `[line, count, remarks]`. If it
// has marks it also has `lines`, or else the `problem` that kept them from being read.

const EXCERPT_BEFORE = 2;
const EXCERPT_AFTER = 9;

function indexMarks(file) {
  file.markAt ??= new Map(file.marks.map(([line, count, remarks]) => [line, {count, remarks}]));
  file.hottest ??= greatest(file.marks.map(([, count]) => count));
  return file;
}

function codeLine(file, line, isChosen) {
  const {count = null, remarks = []} = indexMarks(file).markAt.get(line) ?? {};
  const heat = count > 0 ? 0.08 + 0.5 * (count / file.hottest) ** 0.4 : 0;
  return html(
    "div",
    {class: isChosen ? "code chosen" : "code"},
    html(
      "span",
      {class: "hits", style: `--heat:${heat};--digits:${exact(file.hottest).length}`},
      count !== null && exact(count),
    ),
    html("span", {class: "line"}, String(line)),
    html("span", {}, file.lines[line - 1]),
    remarks.map((remark) => html("span", {class: "remark"}, remark)),
  );
}

function sourceLink(report, node) {
  if (node.file === null) return null;
  const file = report.data.files[node.file];
  const text = [html("span", {}, baseName(file.path)), node.line && `:${node.line}`];
  if (!file.lines) return html("span", {class: "place faint", title: file.path}, text);
  const click = (event) => {
    event.preventDefault();
    report.showSource(node);
  };
  return html("a", {class: "place", href: "#source", title: file.path, tabindex: -1, click}, text);
}

function locationColumn(report) {
  const key = (node) => (node.file === null ? null : -(node.file * 2 ** 32 + node.line));
  return {
    title: "Location",
    width: "minmax(0,190px)",
    key,
    cell: (node) => sourceLink(report, node),
  };
}

function recordHeading(report, node) {
  return [
    html("h2", {}, node.name),
    sourceLink(report, node),
    node.overflow && html("p", {}, html("span", {class: "badge full"}, "A total passed 64 bits")),
  ];
}

function sourceExcerpt(report, {file: index, line}) {
  const file = report.data.files[index];
  if (!file?.lines || !line || line > file.lines.length) return null;
  const lines = [];
  const last = Math.min(file.lines.length, line + EXCERPT_AFTER);
  for (let shown = Math.max(1, line - EXCERPT_BEFORE); shown <= last; shown++) {
    lines.push(codeLine(file, shown, shown === line));
  }
  return [html("h3", {}, "Source"), html("div", {class: "excerpt"}, lines)];
}

/** A node for each file, and beneath it one for each line that has counts. */
function sourceNodes(files) {
  return files
    .filter((file) => file.marks.length)
    .flatMap((file) => [
      {
        depth: 0,
        file,
        line: 0,
        count: indexMarks(file).hottest,
        name: file.path,
        label: baseName(file.path),
      },
      ...file.marks.map(([line, count, remarks]) => ({
        depth: 1,
        file,
        line,
        count,
        zero: count === 0,
        name: `${line}: ${file.lines?.[line - 1]?.trim() ?? remarks.join("; ")}`,
      })),
    ]);
}

function sourceView(report) {
  let shown = null;
  const caption = html("span", {});
  const problem = html("p", {class: "problem"});
  const listing = new VirtualList({"aria-label": "Source text"}, (index) =>
    codeLine(shown.file, index + 1, index + 1 === shown.line),
  );
  const onSelect = (node) => {
    const line = node && (node.line || node.children[0].line);
    shown = node && {file: node.file, line};
    caption.textContent = node?.file.path ?? "";
    problem.textContent = node?.file.problem ?? "";
    problem.hidden = !problem.textContent;
    listing.setLength(node?.file.lines?.length ?? 0);
    if (node) listing.reveal(line - 1, listing.pageLength / 2);
  };
  const nodes = sourceNodes(report.data.files);
  const columns = [numberColumn("Count", (node) => node.count)];
  const table = new TreeTable({noun: "place", nodes, columns, sortBy: "Count", onSelect});
  return {
    table,
    element: html(
      "div",
      {class: "view narrow"},
      table.element,
      html(
        "section",
        {class: "panel listing"},
        html("div", {class: "toolbar"}, caption),
        problem,
        listing.element,
      ),
    ),
    reveal(file, line) {
      const inFile = nodes.filter((node) => node.file === file);
      table.select(inFile.find((node) => node.line === line) ?? inFile[0]);
    },
  };
}
