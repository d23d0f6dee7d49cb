// The page's frame: its tabs, search box, theme and shortcuts. A view is built when first shown,
// and has an `element` and a `table`.

const VIEWS = [
  {id: "counters", title: "Counters", size: (data) => data.counters.length, build: countersView},
  {
    id: "stacks",
    title: "Stacks",
    size: (data) => data.stacks.filter(([, , own]) => own).length,
    build: stacksView,
  },
  {
    id: "histograms",
    title: "Histograms",
    size: (data) => data.histograms.length,
    build: histogramsView,
  },
  {id: "gauges", title: "Gauges", size: (data) => data.gauges.length, build: gaugesView},
  {id: "timers", title: "Timers", size: (data) => data.timers.length, build: timersView},
  {id: "events", title: "Events", size: (data) => data.events.length, build: eventsView},
  {
    id: "source",
    title: "Source",
    size: (data) => data.files.filter((file) => file.marks.length).length,
    build: sourceView,
  },
  {id: "timeline", title: "Timeline", size: (data) => data.series.length, build: timelineView},
];

const byId = (id) => document.getElementById(id);

class Report {
  constructor(data) {
    this.data = data;
    this.tabs = VIEWS.filter((view) => view.size(data)).map((view) => this.makeTab(view));
    this.current = null;
    const step = (distance) =>
      this.tabs.at((this.tabs.indexOf(this.current) + distance) % this.tabs.length);
    fill(
      byId("tabs"),
      {
        keydown: keyHandler({
          ArrowLeft: () => this.show(step(-1)).button.focus(),
          ArrowRight: () => this.show(step(1)).button.focus(),
        }),
      },
      this.tabs.map((tab) => tab.button),
    );
  }

  makeTab({id, title, size, build}) {
    const tab = {id, build, view: null, searched: null};
    tab.button = html(
      "button",
      {role: "tab", id: `tab-${id}`, click: () => this.show(tab)},
      title,
      html("small", {}, exact(size(this.data))),
    );
    return tab;
  }

  /** Shows the view that the address names, so that the browser's history works. */
  followAddress() {
    const tab = this.tabs.find(({id}) => `#${id}` === location.hash) ?? this.tabs[0];
    if (tab !== this.current) this.show(tab).view.table.list.element.focus();
  }

  show(tab) {
    if (this.current && (location.hash || `#${this.tabs[0].id}`) !== `#${tab.id}`)
      location.hash = tab.id;
    this.current = tab;
    if (!tab.view) {
      tab.view = tab.build(this);
      fill(tab.view.element, {role: "tabpanel", "aria-labelledby": tab.button.id}, []);
      byId("views").append(tab.view.element);
    }
    for (const other of this.tabs) {
      fill(other.button, {"aria-selected": other === tab, tabindex: other === tab ? 0 : -1}, []);
      if (other.view) other.view.element.hidden = other !== tab;
    }
    this.search();
    return tab;
  }

  search(text = byId("search").value) {
    byId("search").value = text;
    if (this.current.searched === text) return;
    this.current.searched = text;
    this.current.view.table.search(new Query(text));
  }

  focusTable() {
    this.current.view.table.list.element.focus();
  }

  showSource = ({file: index, line}) => {
    const file = this.data.files[index];
    if (!file?.marks.length) return;
    byId("search").value = "";
    this.show(this.tabs.find(({id}) => id === "source")).view.reveal(file, line);
    this.focusTable();
  };
}

function showSummary({title, runs, elapsed_ns: elapsed, cpu_ns: cpu, notes}) {
  document.title = `${title} · Tally`;
  byId("title").textContent = title;
  byId("summary").textContent = [
    runs && plural(runs, "run"),
    elapsed && `${duration(elapsed)} elapsed`,
    cpu && `${duration(cpu)} of CPU`,
  ]
    .filter(Boolean)
    .join("  ·  ");
  replaceContent(
    byId("notes"),
    notes.map((note) => html("li", {}, note)),
  );
}

function setDark(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

function toggleTheme() {
  setDark(document.documentElement.dataset.theme !== "dark");
}

function listenForKeys(report) {
  const search = byId("search");
  const shortcuts = {
    "/": () => search.select(),
    "?": () => byId("keys").showModal(),
    t: toggleTheme,
  };
  report.tabs.forEach((tab, index) => {
    shortcuts[index + 1] = () => {
      report.show(tab);
      report.focusTable();
    };
  });
  const onShortcut = keyHandler(shortcuts);
  document.addEventListener("keydown", (event) => {
    if (byId("keys").open || event.defaultPrevented) return;
    if (event.key === "Escape") report.search("");
    if (event.target !== search) onShortcut(event);
  });
  const leave = () => report.focusTable();
  fill(
    search,
    {input: () => report.search(), keydown: keyHandler({Enter: leave, ArrowDown: leave})},
    [],
  );
}

function start() {
  const data = JSON.parse(byId("data").textContent);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setDark(prefersDark.matches);
  prefersDark.addEventListener("change", (event) => setDark(event.matches));
  byId("theme").addEventListener("click", toggleTheme);
  byId("show-keys").addEventListener("click", () => byId("keys").showModal());
  showSummary(data);

  const report = new Report(data);
  if (!report.tabs.length) {
    byId("views").append(html("p", {class: "empty"}, "This profile has no records."));
    return;
  }
  listenForKeys(report);
  addEventListener("hashchange", () => report.followAddress());
  report.followAddress();
}

start();
