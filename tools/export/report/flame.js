// A flame graph, roots on top, over a tree of nodes with a `total`.

const FRAME_HEIGHT = 22;
const NARROWEST_FRAME = 1 / 600; // of the graph's width

/** A warm colour that stays with a name. */
function hueOf(name) {
  let hash = 0;
  for (const character of name.slice(-64)) hash = (hash * 31 + character.codePointAt(0)) % 9973;
  return 8 + (hash % 44);
}

class FlameGraph {
  /**
   * Draws the node `whole` and all beneath it. `onChoose(node)` hears of each frame that the user
   * moves to, and `describe(node)` gives a frame's text.
   */
  constructor(tree, whole, {onChoose, describe}) {
    Object.assign(this, {tree, whole, onChoose, describe, zoomed: whole, chosen: null});
    this.frames = html("div", {class: "flame"});
    this.status = html("span", {"aria-live": "polite"});
    this.element = html(
      "section",
      {class: "panel"},
      html(
        "div",
        {class: "toolbar"},
        this.status,
        html("button", {click: () => this.zoom(this.whole)}, "Reset zoom"),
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
      Escape: () => this.zoom(this.whole),
    });
  }

  widestFirst(node) {
    return (node.widestFirst ??= [...node.children].sort((a, b) => b.total - a.total));
  }

  choose(node) {
    this.chosen = node;
    this.draw();
  }

  zoom(node) {
    this.zoomed = node;
    this.draw();
  }

  renderFrame(node, left, width, isAbove) {
    const dimmed = !this.tree.query.isEmpty && !node.matched;
    const place = `left:${100 * left}%;width:${100 * width}%;top:${node.depth * FRAME_HEIGHT}px`;
    const classes = [
      "frame",
      isAbove && "above",
      dimmed && "dimmed",
      node === this.chosen && "chosen",
    ];
    return html(
      "div",
      {
        class: classes.filter(Boolean).join(" "),
        style: `${place};--hue:${hueOf(node.name)}`,
        title: this.describe(node),
        click: () => {
          this.zoom(node);
          this.onChoose(node);
        },
      },
      width > 0.02 && node.name.replace(/^time\//, ""),
    );
  }

  draw() {
    const frames = [];
    for (let node = this.zoomed.parent; node?.depth >= 0; node = node.parent) {
      frames.push(this.renderFrame(node, 0, 1, true));
    }
    let deepest = 0;
    const pending = [{node: this.zoomed, left: 0, width: 1}];
    while (pending.length) {
      let {node, left, width} = pending.pop();
      if (node.depth >= 0) frames.push(this.renderFrame(node, left, width, false));
      deepest = Math.max(deepest, node.depth);
      for (const child of this.widestFirst(node)) {
        width = quotient(child.total, this.zoomed.total);
        if (!(width >= NARROWEST_FRAME)) break;
        pending.push({node: child, left, width});
        left += width;
      }
    }
    this.frames.style.height = `${(deepest + 1) * FRAME_HEIGHT}px`;
    replaceContent(this.frames, frames);
    this.status.textContent = this.chosen ? this.describe(this.chosen) : "";
  }
}
