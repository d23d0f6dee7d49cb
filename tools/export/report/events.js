// The view of events: one row for each name and context.

import {sourceExcerpt} from "./code.js";
import {measured, measureText, numberColumn} from "./columns.js";
import {changeColumn, nodesOf} from "./comparison.js";
import {facts, measuredBy, recordHeading, tableWithDetails, totalFacts} from "./details.js";
import {html} from "./elements.js";
import {exact, quotient, rounded} from "./text.js";

const OCCURRENCES = {title: "Count", fields: ["count"], read: (node) => node.count};
const EVENT_SUM = {title: "Sum", fields: ["sum"], read: (node) => node.sum};
const EVENT_MEAN = {
  title: "Mean",
  read: (node) => quotient(measured(EVENT_SUM, node), measured(OCCURRENCES, node)),
  text: rounded,
};

function eventNodes({contexts, events}) {
  const texts = [];
  for (const {parent, text} of contexts) {
    texts.push(`${parent === null ? "" : `${texts[parent]} › `}${text}`);
  }
  return events.map((event) => {
    const context = event.context === null ? "" : `   ${texts[event.context]}`;
    const fullName = event.fullName && event.fullName + context;
    return {...event, eventName: event.name, name: event.name + context, fullName};
  });
}

function contextTable({context, profile: {contexts}}) {
  const rows = [];
  for (let id = context; id !== null; id = contexts[id].parent) {
    const {key, text} = contexts[id];
    const cells = [key, text.slice(key.length + 1)];
    rows.push(
      html(
        "tr",
        {},
        cells.map((text) => html("td", {class: "name"}, text)),
      ),
    );
  }
  return (
    rows.length > 0 && [
      html("h3", {}, "Context, outermost first"),
      html("table", {}, rows.reverse()),
    ]
  );
}

export function eventsView(report) {
  const nodes = nodesOf(report, eventNodes);
  const columns = [OCCURRENCES, EVENT_SUM, EVENT_MEAN].map(numberColumn);
  const extras = [changeColumn(EVENT_SUM, "Sum change")];
  return tableWithDetails(
    report,
    {noun: "event", nodes, ...measuredBy(report, OCCURRENCES, columns, extras)},
    (node) => [
      recordHeading({...node, name: node.eventName}),
      facts(node, (event) => [
        ...totalFacts(OCCURRENCES, event),
        ...totalFacts(EVENT_SUM, event),
        ["Mean", measureText(EVENT_MEAN, event)],
        ["Least", exact(event.min)],
        ["Greatest", exact(event.max)],
      ]),
      contextTable(node),
      sourceExcerpt(node),
    ],
  );
}
