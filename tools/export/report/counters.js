// The view of counters: the tree of names.

const MAX_RELATED_HISTOGRAMS = 3;

/** Rows are arrays, as there may be millions. A label starts with its separator, or is a path. */
function counterNodes(rows) {
  const names = [];
  return rows.map(
    ([depth, label, total, sites, file = null, line = 0, overflow = false, isTime, ...rest]) => {
      const [isFile, enumerator] = rest;
      names[depth] = depth ? names[depth - 1] + (isFile ? " in " : "") + label : label;
      return {
        depth,
        total,
        sites,
        file,
        line,
        overflow,
        isTime,
        name: names[depth],
        label: isFile
          ? `in ${baseName(label)}`
          : depth && label[0] === "/"
            ? label.slice(1) + (enumerator ? ` (${enumerator})` : "")
            : label,
        isRatio: depth > 0 && !isFile && label[0] === ":",
        zero: !total,
      };
    },
  );
}

function ratioTo(node, ancestor) {
  return node.overflow || ancestor.overflow ? NaN : quotient(node.total, ancestor.total ?? null);
}

function counterText(node) {
  if (node.overflow) return "overflowed";
  return node.isTime ? duration(node.total) : exact(node.total);
}

function ancestorTable(node) {
  const rows = [];
  for (
    let above = node.parent;
    above.depth >= 0 && rows.length < MAX_INDENT;
    above = above.parent
  ) {
    rows.push(
      html(
        "tr",
        {},
        html("td", {class: "name"}, above.name),
        html("td", {}, shareBar(ratioTo(node, above))),
      ),
    );
  }
  return rows.length > 0 && [html("h3", {}, "Measured against"), html("table", {}, rows)];
}

function describeCounter(report, node) {
  const {runs, elapsed_ns: elapsed, histograms} = report.data;
  const per = (amount) => quotient(node.overflow ? null : node.total, amount);
  const prefix = `${node.name}:`;
  return [
    recordHeading(report, node),
    facts([
      ["Count", counterText(node)],
      runs > 1 && ["Per run", rounded(per(runs))],
      elapsed && ["Per second", compact(per(elapsed / 1e9))],
      node.sites && ["Sites", exact(node.sites)],
      node.sites > 1 && ["Per site", rounded(per(node.sites))],
    ]),
    ancestorTable(node),
    histograms
      .filter(({name}) => name.startsWith(prefix))
      .slice(0, MAX_RELATED_HISTOGRAMS)
      .map((histogram) => [
        html("h3", {}, histogram.name),
        histogramChart(histogram, SMALL_CHART),
        histogramFacts(histogram),
      ]),
    timelineExcerpt(report, "count", node.name),
    sourceExcerpt(report, node),
  ];
}

function countersView(report) {
  const ofParent = (node) => ratioTo(node, node.parent);
  const columns = [
    {...numberColumn("Count", (node) => node.total), cell: counterText},
    {
      title: "Of parent",
      width: SHARE_WIDTH,
      key: ofParent,
      cell: (node) => node.depth > 0 && shareBar(ofParent(node), node.isRatio ? "ratio" : ""),
    },
    locationColumn(report),
  ];
  const nodes = counterNodes(report.data.counters);
  return tableWithDetails(
    {noun: "counter", nodes, columns, sortBy: "Count", onEnter: report.showSource},
    (node) => describeCounter(report, node),
  );
}
