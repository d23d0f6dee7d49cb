// Old and new side by side. The two profiles have the same rows in the same order, and a record
// that one lacks is `absent` there. So each node has its twin in the old profile, `node.old`.

import {measured, measureText} from "./columns.js";
import {html} from "./elements.js";
import {addCommonMarks, addMark} from "./marks.js";
import {amount, commonPrefixLength, DASH, isSaturated, percentage, quotient} from "./text.js";

/** Makes one profile of a comparison's data: the new one, with `old` and what the gate said. */
export function comparedProfile({new: profile, old, changes, pairings, sentences}) {
  const verdicts = new Map();
  for (const change of changes) {
    verdicts.set(change.record, [...(verdicts.get(change.record) ?? []), change]);
  }
  const shared = old.title.slice(0, commonPrefixLength(old.title, profile.title));
  const title = [old, profile]
    .map((side) => side.title.slice(shared.lastIndexOf("/") + 1) || side.title)
    .join(" → ");
  return {
    ...profile,
    title,
    notes: [],
    old,
    changes,
    verdicts,
    sentences,
    pairings: new Map(pairings.map((pairing) => [pairing.record, pairing])),
  };
}

export function addComparisonMarks(node) {
  const {changes, old} = node;
  if (changes?.some(({fails}) => fails)) addMark(node, "fails");
  if (changes?.every((change) => change.isNoisy)) addMark(node, "noisy");
  if (node.absent !== old.absent && !node.zero && !node.isOff && !old.isOff)
    addMark(node, node.absent ? "missing" : "added");
  if (node.oldName) addMark(node, "renamed");
  if (node.isUncertain) addMark(node, "uncertain");
}

/** May the change be noise? A measure's `fields` are the gate's names for it, the best first. */
export function isNoisy({fields = []}, node) {
  const change = fields
    .map((name) => node.changes?.find(({field}) => field === name))
    .find(Boolean);
  return change ? change.isNoisy : Boolean(node.marks?.includes("noisy"));
}

/** Builds the nodes of a view with `build(profile)`, and gives each its `profile` and any twin. */
export function nodesOf({data}, build) {
  const [nodes, twins] = [data, data.old].map((profile) => {
    const built = profile && build(profile);
    for (const node of built ?? []) {
      node.profile = profile;
      node.file = data.files[node.file];
      addCommonMarks(node);
    }
    return built;
  });
  twins?.forEach((old, index) => {
    const node = nodes[index];
    node.old = old;
    node.zero &&= old.zero;
    // What is notable about a record that has gone is only that.
    if (node.absent) node.marks = undefined;
    node.changes = node.record === undefined ? undefined : data.verdicts.get(node.record);
    Object.assign(node, data.pairings.get(node.record));
    addComparisonMarks(node);
  });
  return nodes;
}

/** What is compared is a mean per run, unless the measure `isLevel` and so does not add up. */
function perRun(measure, node) {
  const value = measured(measure, node);
  const {runs} = node.profile;
  return runs > 1 && value !== null && !measure.isLevel ? Number(value) / runs : value;
}

export function changeOf(measure, node) {
  if (measure.change) return measure.change(node) ?? NaN;
  const values = [node, node.old].map((side) => perRun(measure, side) ?? NaN);
  const areExact = values.every((value) => /^-?\d+$/.test(value));
  return areExact ? Number(BigInt(values[0]) - BigInt(values[1])) : values[0] - values[1];
}

export function sideText(measure, side, node) {
  if (side.absent) return DASH;
  if (side.isOff || isSaturated(side, measure.read(side))) return measureText(measure, side);
  return (measure.text ?? amount)(perRun(measure, side), node);
}

/** `text` with the sign of `change`, in the colour of a rise or a fall. */
function signed(change, text, isFaint) {
  if (Number.isNaN(change)) return DASH;
  if (change === 0) return html("span", {class: "faint"}, "0");
  const tone = isFaint ? "faint" : change > 0 ? "rise" : "fall";
  return html("span", {class: tone}, (change > 0 ? "+" : "−") + text);
}

function growthOf(measure, node) {
  return quotient(changeOf(measure, node), Math.abs(perRun(measure, node.old)));
}

export function changeText(measure, node) {
  const change = changeOf(measure, node);
  return signed(change, (measure.text ?? amount)(Math.abs(change), node), isNoisy(measure, node));
}

export function growthText(measure, node) {
  const growth = growthOf(measure, node);
  const size = Math.abs(growth);
  const text = size < 1e-4 ? `${(100 * size).toPrecision(1)}%` : percentage(size);
  return growth !== 0 && signed(growth, text, isNoisy(measure, node));
}

export function changeColumn(measure, title = "Change") {
  return {
    title,
    numeric: true,
    flat: measure.flat,
    key: (node) => Math.abs(changeOf(measure, node)),
    cell: (node) => changeText(measure, node),
  };
}

/** The columns "Old", "New", "Change" and "Percent", with the measure's title in the first two. */
export function comparedColumns(measure) {
  const side = (title, sideOf) => ({
    title: `${title} ${measure.title.toLowerCase()}`.trim(),
    numeric: true,
    flat: measure.flat,
    key: (node) => perRun(measure, sideOf(node)),
    cell: (node) => sideText(measure, sideOf(node), node),
  });
  return [
    side("Old", (node) => node.old),
    side("New", (node) => node),
    changeColumn(measure),
    {
      title: "Percent",
      numeric: true,
      flat: true,
      key: (node) => Math.abs(growthOf(measure, node)),
      cell: (node) => growthText(measure, node),
    },
  ];
}

/** Such as "10 ms → 15 ms (+50.00%)". */
export function comparedText(measure, node) {
  const growth = Number.isFinite(growthOf(measure, node)) && growthText(measure, node);
  const [old, now] = [node.old, node].map((side) => sideText(measure, side, node));
  return [`${old} → ${now}`, growth && [" (", growth, ")"]];
}
