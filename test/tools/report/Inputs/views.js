// What each tab shows, and its controls.

const assert = require("node:assert/strict");
const b = require("./browser.js");
const {kinds, program, windows} = require("./profiles.js");

b.check("counters sort and collapse", async () => {
  await b.open(kinds);
  await b.assertTexts(".row", [
    "entry 5,000",
    "parse_term 3,600 72.00% parse.c:12",
    "parse_expr 1,200 24.00% parse.c:3",
    "helper 200 4.00%",
    "in parse.c 150 75.00% parse.c:24",
    "in print.c 50 25.00% print.c:7",
    "call 310",
    "malloc 310 100.00%",
    ":#bytes 9,007,199,254,740,993 29,055,481,466,906.43×",
  ]);
  await b.click(".head button", "Name");
  assert.deepEqual((await b.names()).slice(0, 5), ["call", "malloc", ":#bytes", "entry", "helper"]);
  await b.click(".twisty");
  assert.deepEqual((await b.names()).slice(0, 2), ["call", "entry"]);
  await b.click(".toolbar label", "Zeros");
  await b.assertHolds(".row .name", "parse_error");
  await b.click(".toolbar button", "Close all");
  assert.deepEqual(await b.names(), ["call", "entry"]);
});

b.check("the keyboard alone is enough", async () => {
  await b.open(kinds);
  await b.press("ArrowDown", "ArrowDown");
  await b.assertHolds(".details", "entry/parse_expr parse.c:3 Count 1,200 Per second 600");
  await b.press("ArrowLeft", "ArrowLeft");
  assert.deepEqual((await b.names()).slice(0, 2), ["entry", "call"]);
  await b.search("ENTRY*_e");
  assert.deepEqual(await b.names(), ["entry", "parse_expr", "parse_error"]);
  await b.assertTexts("[role=status]", ["2 of 10 counters match"]);
  await b.press("Enter", "Escape");
  await b.assertHolds(".row .name", "malloc");
  await b.assertChosen("parse_expr");
  await b.press("3");
  await b.assertTexts(".row", ["core/queue full 4.50 8 8 1 of 4 100.00%"]);
  await b.press("5");
  await b.assertHolds(".row", "spills fn=main › phase=opt 2 7 3.50");
});

b.check("every control on every tab has a label", async () => {
  await b.open(program);
  await b.press(..."1234567");
  const unlabelled = await b.evaluate(() =>
    [...document.querySelectorAll("button, select, input")]
      .filter((control) => !control.getAttribute("aria-label"))
      .filter((control) => !(control.labels[0] ?? control).textContent.trim())
      .map((control) => control.outerHTML),
  );
  assert.deepEqual(unlabelled, []);
});

b.check("the theme is remembered", async () => {
  const background = () => b.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await b.open(kinds);
  const first = await background();
  await b.press("t");
  const other = await background();
  assert.notEqual(other, first);
  await b.reload();
  assert.equal(await background(), other);
  await b.click("#theme", "", "");
  assert.equal(await background(), first);
  // Only Chromium can be told that the system's theme has changed.
  if (process.env.BROWSER !== "chromium") return;
  await b.page().emulateMediaFeatures([{name: "prefers-color-scheme", value: "dark"}]);
  await b.page().waitForFunction(() => document.documentElement.dataset.theme === "dark");
  assert.equal(await background(), other);
  await b.page().emulateMediaFeatures([]);
});

b.check("a histogram has its facts and a readout", async () => {
  await b.open(kinds);
  await b.tab("Histograms");
  await b.assertHolds(".details", "Mean 11.61 Least 8 p50 ≤ 11 p90 ≤ 11 p99 ≤ 100 Greatest 100");
  const heights = await b.evaluate(() =>
    [...document.querySelectorAll(".column")].map((column) => column.height.baseVal.value),
  );
  assert.equal(Math.round(heights[0] / heights.at(-1)), 300 / 10);
  await b.evaluate(() => document.querySelector(".view:not([hidden]) .chart").focus());
  await b.press("ArrowRight", "ArrowRight");
  await b.assertTexts("p.readout", ["96..127: 10 (3.23%)"]);
  await b.assertTexts("p.peak", ["Peak at 8..11: 300 (96.77%)"]);
});

b.check("the flame graph zooms", async () => {
  const percent = async (name) =>
    Math.round((100 * (await b.boxOf(".frame", name)).width) / (await b.boxOf(".flame")).width);
  await b.open(kinds);
  await b.tab("Timers");
  assert.equal(await percent("lex"), 25);
  await b.click(".frame", "parse");
  assert.equal(await percent("lex"), Math.round((100 * 250) / 600));
  await b.assertTexts(".row[aria-selected=true]", ["time/parse 10 350.00 ms 600.00 ms 60.00%"]);
  await b.press("Escape", "ArrowRight", "Enter");
  await b.assertTexts(".frame span", ["main", "emit"]);
  // A row outside the zoom brings its frame back.
  await b.click(".row .name", "time/lex");
  await b.assertTexts(".frame.chosen span", ["lex"]);
});

b.check("self time sorts across the tree, and shows in the flame graph", async () => {
  await b.open(program);
  await b.tab("Timers");
  await b.assertHolds(".frame", "parse self 50 ns");
  const colours = await b.evaluate(() =>
    [...document.querySelectorAll(".frame")].map((one) => getComputedStyle(one).backgroundColor),
  );
  assert.equal(new Set(colours).size, new Set([100, 50, 550, 200, 100]).size);
  await b.click(".head button", "Self");
  await b.assertTexts(".row .title", [
    "time/lex ← time/parse",
    "time/emit ← time/main",
    "time/main",
    "time/lex ← time/emit",
    "time/parse ← time/main",
  ]);
  await b.assertHolds(".caption", "self 550 ns here and 650 ns in all its 2 paths");
  await b.tab("Stacks");
  await b.click(".head button", "Self");
  assert.deepEqual((await b.names()).slice(0, 2), ["f3", "f1"]);
});

b.check("stacks of one unit share a graph", async () => {
  await b.open(b.input("export/Inputs/stacks.tally"));
  await b.tab("Stacks");
  await b.assertHolds(".frame span", "call:#arg0:by-stack | main");
  await b.click(".frame", "parse");
  await b.assertHolds(".caption", "parse: 700 (70.00%)");
  await b.click(".row .name", "entry:by-stack");
  await b.assertTexts(".frame span", ["entry:by-stack", "main", "emit"]);
});

b.check("the timeline's peak stays while the pointer reads other windows", async () => {
  await b.open(windows);
  await b.tab("Timeline");
  const marked = await b.boxOf("rect.peak");
  const chart = await b.boxOf(".chart");
  await b.pointAt(chart.right - 40, chart.y + 50);
  await b.assertTexts("p.readout", ["2 s to 4 s: 200 (100/s)"]);
  await b.assertTexts("p.peak", ["Peak at 1 s to 2 s: 300 (300/s)"]);
  assert.deepEqual(await b.boxOf("rect.peak"), marked);
  await b.click(".row", "sessions");
  await b.assertTexts("p.peak", ["Peak at 1 s to 2 s: 9"]);
});

/** Its start and stop are in milliseconds. */
function windowOf(start, stop, lines) {
  const span = [`meta  start_ns  ${1e9 + start * 1e6}`, `meta  stop_ns  ${1e9 + stop * 1e6}`];
  return b.dump(`window-${start}.tally`, ["meta  window  1", ...span, ...lines], 0);
}

b.check("the timeline has no value where a record was off, and a rate per time on", async () => {
  const second = ([hits, on], index) =>
    windowOf(1000 * index, 1000 * (index + 1), [
      `meta  standby  loop/f/1  ${on * 1e9}  ${(1 - on) * 1e9}`,
      `meta  standby  entry/f  ${on * 1e9}  ${(1 - on) * 1e9}`,
      ...(hits ? [`count  loop/f/1  ${hits}`, `count  entry/f  ${hits}`] : []),
      ...(index === 3 ? ["count  entry/main  1"] : []),
    ]);
  const readings = async (name) => {
    await b.click(".row .name", name);
    const {x, y, width} = await b.boxOf(".chart");
    const found = [];
    for (const fraction of [0.2, 0.4, 0.65, 0.9]) {
      await b.pointAt(x + fraction * width, y + 50);
      found.push((await b.texts("p.readout"))[0].replace(/.*?: /, ""));
    }
    return found;
  };
  const hitsAndShares = [
    [0, 0],
    [0, 1],
    [25, 0.25],
    [100, 1],
  ];
  await b.open(...hitsAndShares.map(second));
  await b.tab("Timeline");
  const expected = ["off", "0 (0/s)", "25 (100/s in the 25.00% that it was on)", "100 (100/s)"];
  assert.deepEqual(await readings("loop/f/1"), expected);
  assert.deepEqual(await readings("loop"), expected);
  assert.equal(await b.evaluate(() => document.querySelectorAll("rect.off").length), 1);
  // One of its parts was always on.
  assert.deepEqual(await readings("entry"), ["0 (0/s)", "0 (0/s)", "25 (25/s)", "101 (101/s)"]);
});

b.check("the table's peak is the marked one, in neither a long nor a short window", async () => {
  const window = ([start, stop, hits]) => windowOf(start, stop, [`count  hits  ${hits}`]);
  const spans = [
    [0, 1000, 100],
    [1000, 2000, 300],
    [2000, 5000, 600],
    [5000, 5002, 5],
  ];
  await b.open(...spans.map(window));
  await b.assertTexts("p.peak", ["Peak at 1 s to 2 s: 300 (300/s)"]);
  await b.tab("Timeline");
  await b.assertTexts(".row", ["Counters", "hits 300/s"]);
  await b.assertTexts("p.peak", ["Peak at 1 s to 2 s: 300 (300/s)"]);
});

b.check("a share is 0% or 100% only if it is", async () => {
  await b.open(program);
  await b.search("f45/2/");
  await b.assertHolds(".row", "true 1,800,000 >99.99% gc.c:45 | false 7 <0.01% gc.c:45");
  await b.press("Escape");
  await b.search("f45/1/");
  await b.assertHolds(".row", "true 45 100.00% gc.c:455 | false 0 0.00% gc.c:455");
});

b.check("off is not zero, and a rate is per time on", async () => {
  await b.open(
    b.dump("standby.tally", [
      "meta  elapsed_ns  4000000000",
      "meta  standby  loop/f/1  0  4000000000",
      "meta  standby  entry/f  1000000000  3000000000",
      "meta  standby  size  0  4000000000",
      "count  entry/f  50",
      "count  entry/main  1",
      "count  loop/f/1  0",
      "hist  size  0",
    ]),
  );
  await b.click(".row .name", "f");
  await b.assertTexts(".row", ["entry 51", "f partly on 50 –", "main 1 –"]);
  await b.assertHolds(".details", "On for 1.00 s (25.00% of the time) Count 50 Per second 50");
  await b.click("button.badge", "off");
  await b.assertTexts(".row .number", ["off", "off", "off"]);
  await b.press("Escape", "2");
  await b.assertHolds(".notice", "Every histogram is off.");
});

b.check("C++ names are short, and their full form can be read and searched", async () => {
  const push = "std::vector<int, std::allocator<int>>::push_back(int const&)";
  await b.open(
    b.dump("cxx.tally", [
      `count  entry/${push}  9`,
      "count  entry/ns::f(int)  2",
      `count  entry/ns::f(int):by-stack/main/${push}/ns::f(int)  2`,
      "count  entry/ns::f(long)  1",
      `timer  time/${push}  1  id=1  parent=0  total_ns=5  self_ns=5`,
    ]),
  );
  await b.assertHolds(".row .name", "entry | std::vector::push_back | ns::f(int) | :by-stack");
  await b.search("allocator<int>");
  await b.assertChosen("std::vector::push_back");
  await b.click("summary");
  await b.assertHolds("details", `entry/${push}`);
  await b.tab("Stacks");
  await b.assertChosen("std::vector::push_back");
  await b.tab("Timers");
  await b.assertChosen("time/std::vector::push_back");
});
