// The view of events: one row for each name and context.

function eventsView(report) {
  const {contexts, events} = report.data;
  const pairsOf = (event) => {
    const pairs = [];
    for (let id = event.context; id !== null; id = contexts[id].parent) pairs.push(contexts[id]);
    return pairs.reverse();
  };
  for (const context of contexts) {
    const outer = context.parent === null ? "" : `${contexts[context.parent].text} › `;
    context.text = `${outer}${context.key}=${context.value}`;
  }
  const nodes = events.map((event) => ({
    ...event,
    event,
    name: event.context === null ? event.name : `${event.name}   ${contexts[event.context].text}`,
  }));
  const mean = (node) => quotient(node.sum, node.count);
  const columns = [
    numberColumn("Count", (node) => node.count),
    numberColumn("Sum", (node) => node.sum),
    numberColumn("Mean", mean, rounded),
  ];
  return tableWithDetails(
    {noun: "event", nodes, columns, onEnter: report.showSource},
    ({event}) => [
      recordHeading(report, event),
      facts([
        ["Count", exact(event.count)],
        ["Sum", exact(event.sum)],
        ["Mean", rounded(mean(event))],
        ["Least", exact(event.min)],
        ["Greatest", exact(event.max)],
      ]),
      event.context !== null && [
        html("h3", {}, "Context, outermost first"),
        html(
          "table",
          {},
          pairsOf(event).map(({key, value}) =>
            html("tr", {}, html("td", {class: "name"}, key), html("td", {class: "name"}, value)),
          ),
        ),
      ],
      sourceExcerpt(report, event),
    ],
  );
}
