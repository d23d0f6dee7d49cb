// The page's frame: its heading, theme and shortcuts.

import {comparedProfile} from "./comparison.js";
import {fill, html, keyHandler, replaceContent} from "./elements.js";
import {Report} from "./report.js";
import {duration, plural} from "./text.js";

const THEME_KEY = "tally-theme";
// So many rows take too long to search after each letter.
const MANY_ROWS = 100_000;
const TYPING_PAUSE_MS = 140; // less than the delay of the address, which must see the result

const byId = (id) => document.getElementById(id);

function summaryOf({runs, elapsed_ns: elapsed, cpu_ns: cpu}) {
  const parts = [
    runs && plural(runs, "run"),
    elapsed && `${duration(elapsed)} elapsed`,
    cpu && `${duration(cpu)} of CPU`,
  ];
  return parts.filter(Boolean).join("  ·  ");
}

function showSummary(data) {
  document.title = `${data.title} · Tally`;
  byId("title").textContent = data.title;
  byId("summary").textContent = data.old
    ? `Means per run, of ${plural(data.old.runs, "old run")} and ${plural(data.runs, "new run")}`
    : summaryOf(data);
  // The gate's verdict is the last sentence, and a small screen shows only the first.
  const given = data.sentences ?? [];
  const isVerdict = ["passed", "failed"].includes(given.at(-1)?.tone);
  const sentences = (isVerdict ? [given.at(-1), ...given.slice(0, -1)] : given).map(
    ({tone, text}) => html("li", {class: tone}, text),
  );
  replaceContent(byId("verdict"), sentences);
  replaceContent(
    byId("notes"),
    data.notes.map((note) => html("li", {}, note)),
  );
}

/** Runs `use(localStorage)`, unless the browser denies this page any storage. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** The theme is the system's until the reader picks the other. Returns what switches it. */
function startTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (prefersDark.matches ? "dark" : "light");
  const {dataset} = document.documentElement;
  const apply = () => {
    dataset.theme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? systemTheme();
  };
  prefersDark.addEventListener("change", apply);
  apply();
  return () => {
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    withStorage((storage) => {
      if (dataset.theme === systemTheme()) storage.removeItem(THEME_KEY);
      else storage.setItem(THEME_KEY, dataset.theme);
    });
  };
}

function listenForKeys(shortcuts) {
  const onShortcut = keyHandler(shortcuts);
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target === byId("search") && event.key !== "Escape";
    if (!byId("keys").open && !event.defaultPrevented && !isTyping) onShortcut(event);
  });
}

function listenToSearchBox(report) {
  let timer;
  const search = () => {
    clearTimeout(timer);
    report.search(report.box.value);
  };
  const leave = () => {
    search();
    report.table.keepShown();
    report.table.focus();
  };
  fill(report.box, {
    input: () => {
      clearTimeout(timer);
      if (report.table.tree.nodes.length < MANY_ROWS) search();
      else timer = setTimeout(search, TYPING_PAUSE_MS);
    },
    keydown: keyHandler({Enter: leave, ArrowDown: leave}),
  });
}

function reportShortcuts(report) {
  const open = (tab) => () => {
    report.open(tab);
    report.table.focus();
  };
  return {
    "/": () => report.box.select(),
    Escape: () => {
      report.escape();
      if (document.activeElement === report.box) report.table.focus();
    },
    ...Object.fromEntries(report.tabs.map((tab, index) => [index + 1, open(tab)])),
  };
}

function start() {
  const shortcuts = {t: startTheme(), "?": () => byId("keys").showModal()};
  byId("theme").addEventListener("click", shortcuts.t);
  byId("show-keys").addEventListener("click", shortcuts["?"]);
  const given = JSON.parse(byId("data").textContent);
  const data = given.old ? comparedProfile(given) : given;
  showSummary(data);

  const report = new Report(data, {tabs: byId("tabs"), views: byId("views"), box: byId("search")});
  if (report.tabs.length) {
    Object.assign(shortcuts, reportShortcuts(report));
    listenToSearchBox(report);
    report.start();
  } else {
    report.box.disabled = true;
    byId("views").append(html("p", {class: "empty"}, "This profile has no records."));
  }
  listenForKeys(shortcuts);
}

start();
