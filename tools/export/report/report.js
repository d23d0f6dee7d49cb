// The tabs, the search that they share, and the address that says where the reader is.
//
// A view is built when it is first shown. It has an `element` and a `table`. If there is more to
// the reader's place than the table knows, it also has `place()` and `goTo(parameters)`.

import {addressOf, readAddress, sourceAddress} from "./address.js";
import {changesView} from "./changes.js";
import {prepareFiles} from "./code.js";
import {nodesOf} from "./comparison.js";
import {countersView, markedCounterNodes} from "./counters.js";
import {fill, html, keyHandler} from "./elements.js";
import {eventsView} from "./events.js";
import {gaugesView} from "./gauges.js";
import {histogramNodes, histogramsView} from "./histograms.js";
import {Query} from "./query.js";
import {sourceView} from "./source.js";
import {counterGraphView, stacksView} from "./stacks.js";
import {exact} from "./text.js";
import {timelineView} from "./timeline.js";
import {timersView} from "./timers.js";

// Browsers refuse to change the address as often as a held key repeats.
const ADDRESS_DELAY_MS = 150;

const stackCount = ({stacks, old}) =>
  stacks.filter(([, , own], index) => own || old?.stacks[index][2]).length;

const VIEWS = [
  {id: "changes", title: "Changes", size: (data) => data.changes?.length, build: changesView},
  {id: "counters", title: "Counters", size: (data) => data.counters.length, build: countersView},
  {id: "stacks", title: "Stacks", size: stackCount, build: stacksView},
  {
    id: "histograms",
    title: "Histograms",
    size: (data) => data.histograms.length,
    build: histogramsView,
  },
  {id: "gauges", title: "Gauges", size: (data) => data.gauges.length, build: gaugesView},
  {id: "timers", title: "Timers", size: (data) => data.timers.length, build: timersView},
  {
    // A comparison with neither stacks nor timers still gets a differential flame graph.
    id: "flame",
    title: "Flame graph",
    size: (data) => data.old && !stackCount(data) && !data.timers.length && data.counters.length,
    build: counterGraphView,
  },
  {id: "events", title: "Events", size: (data) => data.events.length, build: eventsView},
  {id: "source", title: "Source", size: (data) => data.files.length, build: sourceView},
  {id: "timeline", title: "Timeline", size: (data) => data.series.length, build: timelineView},
];

function once(make) {
  let value;
  return () => (value ??= make());
}

export class Report {
  constructor(data, {tabs, views, box}) {
    Object.assign(this, {data, views, box, current: null});
    prepareFiles(data);
    this.counterNodes = once(() => markedCounterNodes(this));
    this.histogramNodes = once(() => nodesOf(this, histogramNodes));
    this.tabs = VIEWS.filter((view) => view.size(data)).map((view) => this.makeTab(view));
    const step = (distance) => () => {
      this.open(this.tabs.at((this.tabs.indexOf(this.current) + distance) % this.tabs.length));
      this.current.button.focus();
    };
    const keydown = keyHandler({ArrowLeft: step(-1), ArrowRight: step(1)});
    fill(
      tabs,
      {keydown},
      this.tabs.map((tab) => tab.button),
    );
  }

  makeTab({id, title, size, build}) {
    const tab = {id, build, view: null};
    tab.button = html(
      "button",
      {role: "tab", id: `tab-${id}`, click: () => this.open(tab)},
      title,
      html("small", {}, exact(size(this.data))),
    );
    return tab;
  }

  /** From now on the page follows the address, and the address follows what the reader does. */
  start() {
    addEventListener("hashchange", () => this.followAddress());
    for (const type of ["click", "keydown", "input", "change"]) {
      document.addEventListener(type, (event) => {
        clearTimeout(this.addressTimer);
        // Back must return to the place that a link was followed from.
        if (type === "click" && event.target.closest("a")) this.writeAddress();
        else this.addressTimer = setTimeout(() => this.writeAddress(), ADDRESS_DELAY_MS);
      });
    }
    this.followAddress();
  }

  get table() {
    return this.current.view.table;
  }

  query() {
    return new Query(this.box.value, this.data.files);
  }

  writeAddress(change = "replaceState") {
    clearTimeout(this.addressTimer);
    const {id, view} = this.current;
    const address = addressOf(id, {
      ...this.table.place(),
      ...view.place?.(),
      search: this.box.value,
    });
    history[change](null, "", new URL(address, location.href));
  }

  followAddress() {
    clearTimeout(this.addressTimer);
    const {tab, parameters} = readAddress();
    const isOwn = this.tabs.find(({id}) => id === tab);
    this.box.value = parameters.search ?? "";
    this.show(isOwn ?? this.tabs[0]);
    this.table.goTo(isOwn ? parameters : {}, this.query());
    this.current.view.goTo?.(isOwn ? parameters : {});
    this.table.focus();
  }

  /** Goes to a tab, as a step in the browser's history. */
  open(tab) {
    if (tab === this.current) return;
    this.writeAddress();
    const isNew = !tab.view;
    this.show(tab);
    if (isNew) this.table.goTo({}, this.query());
    else this.table.search(this.query());
    this.writeAddress("pushState");
  }

  show(tab) {
    this.current = tab;
    if (!tab.view) {
      tab.view = tab.build(this);
      this.views.append(
        fill(tab.view.element, {role: "tabpanel", "aria-labelledby": tab.button.id}),
      );
    }
    for (const other of this.tabs) {
      fill(other.button, {"aria-selected": other === tab, tabindex: other === tab ? 0 : -1});
      if (other.view) other.view.element.hidden = other !== tab;
    }
    tab.button.scrollIntoView({inline: "nearest", block: "nearest"});
  }

  search(text) {
    if (text !== this.box.value) this.box.value = text;
    this.table.search(this.query());
  }

  /** Clears the search, though not the row that it led to, and zooms out. */
  escape() {
    this.table.keepShown();
    this.search("");
    this.current.view.zoomOut?.();
  }

  follow(address) {
    this.writeAddress();
    history.pushState(null, "", new URL(address, location.href));
    this.followAddress();
  }

  showSource = (node) => node.file && this.follow(sourceAddress(node));
}
