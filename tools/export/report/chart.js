// What histograms and plots over time share: a frame with axes, and a readout for each slot.

import {clamp, fill, html, keyHandler, svg} from "./elements.js";

const CHART_MARGIN = {left: 52, right: 14, top: 10, bottom: 22};

/** Round values, a step apart, that cover `least` to `most`. */
export function axisTicks(least, most) {
  const rough = (most - least || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first);
  return Array.from({length: count + 1}, (_, index) => (first + index) * step);
}

export class Chart {
  /** `values` are what the vertical axis must cover; it always holds 0. */
  constructor(size, values, tickText) {
    // A chart that had to shrink to a phone's width would have unreadable labels.
    const width = Math.min(size.width, innerWidth - 50);
    const height = Math.min(size.height, width / 2);
    Object.assign(this, {width, height});
    this.ticks = axisTicks(
      values.reduce((a, b) => Math.min(a, b), 0),
      values.reduce((a, b) => Math.max(a, b), 0),
    );
    this.picture = svg("svg", {
      class: "chart",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      tabindex: 0,
    });
    this.element = html("div", {}, this.picture);
    for (const tick of this.ticks) {
      const y = this.y(tick);
      this.add("line", {x1: this.x(0), x2: this.x(1), y1: y, y2: y});
      this.add("text", {x: this.x(0) - 6, y: y + 4, "text-anchor": "end"}, tickText(tick));
    }
  }

  /** `fraction` runs from 0 at the left to 1 at the right. */
  x(fraction) {
    return CHART_MARGIN.left + fraction * (this.width - CHART_MARGIN.left - CHART_MARGIN.right);
  }

  y(value) {
    const fraction = (value - this.ticks[0]) / (this.ticks.at(-1) - this.ticks[0]);
    const bottom = this.height - CHART_MARGIN.bottom;
    return bottom - clamp(fraction, 0, 1) * (bottom - CHART_MARGIN.top);
  }

  add(tag, attributes, text) {
    return this.picture.appendChild(svg(tag, attributes, text));
  }

  addLabel(fraction, text) {
    this.add("text", {x: this.x(fraction), y: this.height - 6, "text-anchor": "middle"}, text);
  }

  /** Returns a function that highlights a slot and puts its text in a line of its own. */
  addMarker(kind, prefix) {
    const top = CHART_MARGIN.top;
    const band = svg("rect", {class: kind, y: top, height: this.y(this.ticks[0]) - top});
    this.picture.prepend(band);
    const line = this.element.appendChild(html("p", {class: kind, "aria-live": "polite"}));
    return (slot) => {
      const [left, right] = [this.x(slot?.from ?? 0), this.x(slot?.to ?? 0)];
      fill(band, {x: left, width: slot ? Math.max(2, right - left) : 0});
      line.textContent = slot ? prefix + slot.text : "";
    };
  }

  /**
   * Marks `slots[peak]` for good, and lets the pointer and the arrow keys read the others. Each
   * slot is `{from, to, text}`.
   */
  addSlots(description, slots, peak) {
    this.addMarker("peak", "Peak at ")(slots[peak]);
    const read = this.addMarker("readout", "");
    let chosen = peak;
    const choose = (index) => {
      chosen = clamp(index, 0, slots.length - 1);
      read(slots[chosen]);
    };
    const pointermove = (event) => {
      const box = this.picture.getBoundingClientRect();
      const x = ((event.clientX - box.left) * this.width) / box.width;
      choose(
        indexOfGreatest(slots.map(({from, to}) => Math.min(x - this.x(from), this.x(to) - x))),
      );
    };
    const keydown = keyHandler({
      ArrowLeft: () => choose(chosen - 1),
      ArrowRight: () => choose(chosen + 1),
    });
    const pointerleave = (event) => event.pointerType === "mouse" && read(null);
    const listeners = {pointermove, pointerdown: pointermove, pointerleave, keydown};
    fill(this.picture, {"aria-label": description, ...listeners});
  }
}

export const SMALL_CHART = {width: 440, height: 150};
export const LARGE_CHART = {width: 740, height: 270};

export function indexOfGreatest(values) {
  return values.reduce((best, value, index) => (value > values[best] ? index : best), 0);
}
