// A flame graph, roots on top. A frame's width is its total. Its colour is its own part of that
// or, in a comparison, how that part changed.

import {measureText} from "./columns.js";
import {changeOf, changeText, isNoisy} from "./comparison.js";
import {classes, html, keyHandler, replaceContent} from "./elements.js";
import {quotient} from "./text.js";

const FRAME_HEIGHT = 22;
const NARROWEST_FRAME = 1 / 600; // of the graph's width
const FRAME_CHARACTER_WIDTH = 7;

/** Leaves out the namespaces and classes that a name has no room for, from the outermost. */
function frameLabel(name, room) {
  let label = name.replace(/^time\//, "");
  const qualifier = /^[^:(]+::/;
  while (label.replace(/\(.*/, "").length > room && qualifier.test(label)) {
    label = label.replace(qualifier, "");
  }
  return label;
}

function isWithin(node, ancestor) {
  let above = node;
  while (above && above !== ancestor) above = above.parent;
  return Boolean(above);
}

export class FlameGraph {
  /**
   * `total` and `self` are the measures of the tree's nodes. `wholeOf(node)` is the top of the
   * graph that a node is in, `describe(node)` gives its caption, and `onChoose(node)` hears of each
   * frame that the user moves to.
   */
  constructor(tree, {total, self, wholeOf, describe, onChoose}) {
    Object.assign(this, {tree, total, self, wholeOf, describe, onChoose, chosen: null});
    this.isCompared = Boolean(tree.nodes[0].old);
    this.zoomed = this.whole = wholeOf(tree.nodes[0]);
    this.frames = html("div", {class: "flame"});
    this.caption = html("span", {class: "caption", "aria-live": "polite"});
    this.reset = html("button", {click: () => this.zoom(this.whole)}, "Reset zoom");
    this.side = html(
      "select",
      {"aria-label": "The profile that gives the widths", change: () => this.draw()},
      html("option", {value: ""}, "New widths"),
      html("option", {value: "old"}, "Old widths"),
    );
    const legend = this.isCompared
      ? [`${self.title} fell`, "rose; stripes may be noise"]
      : [`Less ${self.title.toLowerCase()}`, "more"];
    this.element = html(
      "section",
      {class: classes("panel", this.isCompared && "differential")},
      html(
        "div",
        {class: "toolbar"},
        this.caption,
        html("span", {class: "legend"}, legend[0], html("i", {}), legend[1]),
        this.isCompared && this.side,
        this.reset,
      ),
      html(
        "div",
        {
          class: "flame-scroll",
          tabindex: 0,
          role: "application",
          "aria-label": "Flame graph",
          keydown: this.makeKeyHandler(),
        },
        this.frames,
      ),
    );
    addEventListener("resize", () => this.draw());
  }

  makeKeyHandler() {
    const moveTo = (node) => node?.depth >= 0 && this.onChoose(node);
    const sibling = (distance) => {
      const siblings = this.widestFirst(this.chosen.parent);
      return siblings[siblings.indexOf(this.chosen) + distance];
    };
    return keyHandler({
      ArrowUp: () => moveTo(this.chosen?.parent),
      ArrowDown: () => moveTo(this.widestFirst(this.chosen ?? this.whole)[0]),
      ArrowLeft: () => moveTo(this.chosen && sibling(-1)),
      ArrowRight: () => moveTo(this.chosen && sibling(1)),
      Enter: () => this.zoom(this.chosen ?? this.whole),
    });
  }

  widthOf(node) {
    if (node.depth < 0) return node.children.reduce((sum, child) => sum + this.widthOf(child), 0);
    return Number(this.total.read(this.side.value ? node.old : node));
  }

  widestFirst(node) {
    const key = `widestFirst${this.side.value}`;
    node[key] ??= [...node.children].sort((a, b) => this.widthOf(b) - this.widthOf(a));
    return node[key];
  }

  /** What a frame's colour stands for. */
  heatOf(node) {
    if (!this.isCompared) return Number(this.self.read(node));
    return changeOf(this.self, node) || 0;
  }

  /** Zooms out as far as it takes to hold the node. */
  choose(node) {
    this.chosen = node;
    if (node && this.wholeOf(node) !== this.whole) this.zoomed = this.whole = this.wholeOf(node);
    while (node && !isWithin(node, this.zoomed) && !isWithin(this.zoomed, node)) {
      this.zoomed = this.zoomed.parent;
    }
    this.draw();
    this.frames.querySelector(".chosen")?.scrollIntoView({block: "nearest"});
  }

  zoom(node) {
    this.zoomed = node;
    this.draw();
  }

  renderFrame({node, left, width, isAbove}, hottest, pixels) {
    const heat = this.heatOf(node);
    const room = (width * pixels - 8) / FRAME_CHARACTER_WIDTH;
    const label = frameLabel(node.label ?? node.name, room);
    const own = this.isCompared
      ? html("span", {}, changeText(this.self, node)).textContent
      : measureText(this.self, node);
    const remark = `  ${this.self.title.toLowerCase()} ${own}`;
    const place = `left:${100 * left}%;width:${100 * width}%;top:${node.depth * FRAME_HEIGHT}px`;
    return html(
      "div",
      {
        class: classes(
          "frame",
          isAbove && "above",
          heat < 0 && "fell",
          isNoisy(this.self, node) && "noisy",
          !this.tree.query.isEmpty && !node.matched && "dimmed",
          node === this.chosen && "chosen",
        ),
        style: `${place};--heat:${Math.sqrt(Math.abs(heat) / hottest) || 0}`,
        pointerenter: ({target}) => {
          target.title = html("span", {}, this.describe(node)).textContent;
        },
        click: () => {
          this.zoomed = node;
          this.onChoose(node);
        },
      },
      room >= 2 && html("span", {}, label),
      heat !== 0 && label.length + remark.length <= room && html("small", {}, remark),
    );
  }

  /** The frames that are wide enough to see, each `{node, left, width}` in parts of the graph. */
  layOut() {
    const frames = [];
    for (let node = this.zoomed.parent; node?.depth >= 0; node = node.parent) {
      frames.unshift({node, left: 0, width: 1, isAbove: true});
    }
    const whole = this.widthOf(this.zoomed);
    const pending = [{node: this.zoomed, left: 0, width: 1}];
    while (pending.length) {
      const frame = pending.pop();
      if (frame.node.depth >= 0) frames.push(frame);
      let {left} = frame;
      for (const node of this.widestFirst(frame.node)) {
        const width = quotient(this.widthOf(node), whole);
        if (!(width >= NARROWEST_FRAME)) break;
        pending.push({node, left, width});
        left += width;
      }
    }
    return frames;
  }

  draw() {
    const frames = this.layOut();
    const most = (read) => frames.reduce((best, frame) => Math.max(best, read(frame)), 0);
    const hottest = most(({node, isAbove}) => (isAbove ? 0 : Math.abs(this.heatOf(node))));
    const pixels = this.frames.clientWidth;
    this.frames.style.height = `${(most(({node}) => node.depth) + 1) * FRAME_HEIGHT}px`;
    replaceContent(
      this.frames,
      frames.map((frame) => this.renderFrame(frame, hottest, pixels)),
    );
    replaceContent(this.caption, this.chosen && this.describe(this.chosen));
    this.reset.disabled = this.zoomed === this.whole;
  }
}
