// Marks say what is notable about a row. They stand beside its name, and can be searched for.

import {classes, html} from "./elements.js";
import {exact} from "./text.js";

const MARKS = {
  fails: {tone: "bad", meaning: "This change fails the gate."},
  added: {tone: "", meaning: "Only the new profile has this record."},
  missing: {tone: "", meaning: "Only the old profile has this record."},
  renamed: {tone: "plain", meaning: "The old profile has this record under another name."},
  uncertain: {tone: "", meaning: "It was paired on weak evidence, and may compare different code."},
  noisy: {tone: "plain", meaning: "The change is within the spread from run to run."},
  overflow: {tone: "bad", meaning: "A total passed 64 bits, and stopped at the limit."},
  off: {
    tone: "plain",
    meaning: "Its rule was on standby and never switched on, so nothing was measured.",
  },
  "partly on": {tone: "", meaning: "Its rule was on standby, and counted only while it was on."},
  "one way": {tone: "", meaning: "This branch went the same way every time."},
  "never chosen": {
    tone: "plain",
    meaning:
      "The switch never chose this case. Its code may still have run, through a goto or by " +
      "falling through from the case above.",
  },
  "too short": {tone: "", meaning: "Timing this costs about as much as running it."},
  full: {tone: "bad", meaning: "The level reached the capacity."},
  "nearly full": {tone: "", meaning: "The level reached 80% of the capacity."},
};

export function addMark(node, mark) {
  if (!node.marks?.includes(mark)) node.marks = [...(node.marks ?? []), mark];
}

/** Gives a node the marks that a row of any view may have. */
export function addCommonMarks(node) {
  if (node.overflow) addMark(node, "overflow");
  if (node.isOff) addMark(node, "off");
  if (node.onTime) addMark(node, "partly on");
}

/** The mark as it follows `is:` in a search. */
export function markWord(mark) {
  return mark.replaceAll(" ", "-");
}

export function badge(mark) {
  const {tone, meaning} = MARKS[mark];
  return html("span", {class: classes("badge", tone), title: meaning}, mark);
}

export function explainMarks(node) {
  return (node.marks ?? []).map((mark) =>
    html("p", {class: "faint"}, badge(mark), " ", MARKS[mark].meaning),
  );
}

/** For each mark that the nodes have, a button that counts it and searches for it. */
export function markButtons(nodes, search) {
  const counts = new Map();
  for (const node of nodes) {
    for (const mark of node.marks ?? []) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  }
  return Object.entries(MARKS)
    .filter(([mark]) => counts.has(mark))
    .map(([mark, {tone, meaning}]) =>
      html(
        "button",
        {
          class: classes("badge", tone),
          title: `${meaning} Click to list these.`,
          click: () => search(`is:${markWord(mark)}`),
        },
        `${mark}: ${exact(counts.get(mark))}`,
      ),
    );
}
