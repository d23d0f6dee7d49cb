// The page of `tally diff --format html`.

const assert = require("node:assert/strict");
const b = require("./browser.js");
const {source} = require("./profiles.js");

// The old side has two runs that were alike, so its means are half of these.
const old = b.dump(
  "old.tally",
  [
    `file  1  ${source("app.c", 30)}`,
    "count  entry/grown  200  at=1:2  value.squares=20000",
    "count  entry/same  20  at=1:4  value.squares=200",
    "count  entry/gone  60  at=1:6  value.squares=1800",
    "hist  size  2  sum=2  min=1  max=1  buckets=1:2  count.squares=2",
    "gauge  queue  0  max=3",
    "context  1  0  phase  a",
    "event  spill  4  context=1  sum=8  min=2  max=2  count.squares=8",
    "timer  main  2  id=1  parent=0  total_ns=2000  self_ns=200",
    "timer  parse  2  id=2  parent=1  total_ns=1000  self_ns=1000",
    "timer  emit  2  id=3  parent=1  total_ns=600  self_ns=600",
    "timer  check  2  id=4  parent=1  total_ns=200  self_ns=200",
  ],
  2,
);
const now = b.dump("new.tally", [
  `file  1  ${source("app.c", 30)}`,
  "count  entry/grown  150  at=1:12",
  "count  entry/same  10  at=1:14",
  "count  entry/fresh  5  at=1:16",
  "hist  size  3  sum=24  min=8  max=8  buckets=8:3",
  "gauge  queue  0  max=5",
  "context  1  0  phase  b",
  "event  spill  1  context=1  sum=2  min=2  max=2",
  "timer  main  1  id=1  parent=0  total_ns=1200  self_ns=100",
  "timer  parse  1  id=2  parent=1  total_ns=1000  self_ns=1000",
  "timer  emit  1  id=3  parent=1  total_ns=100  self_ns=100",
]);

const counts = (name, lines) => b.dump(name, ["file  1  /src/a.c", ...lines]);

b.check("a comparison has old and new means side by side on every tab", async () => {
  assert.equal(await b.openFrom("diff", old, now), 0);
  await b.tab("Counters");
  await b.assertTexts(".row", [
    "entry 140 165 +25 +17.86%",
    "grown 100 150 +50 +50.00% app.c:12",
    "gone missing 30 – −30 −100.00%",
    "fresh added – 5 +5 – app.c:16",
    "same 10 10 0 app.c:14",
  ]);
  await b.follow(".row a", "app.c:12");
  await b.assertTexts(".code.chosen", ["100 150 12 line 12 of app.c"]);
  await b.tab("Histograms");
  await b.assertHolds(".row", "size 1 3 +2 +200.00% +7.00");
  await b.assertHolds(".compared tr", "Mean 1.00 8.00");
  await b.tab("Gauges");
  await b.assertHolds(".row", "queue 3 5 +2 +66.67%");
  await b.tab("Events");
  await b.assertHolds(".row", "spill phase=a missing 2 – −2");
  await b.assertHolds(".row", "spill phase=b added – 1 +1");
});

b.check("a comparison gives the gate's verdict, and leads from a change to its row", async () => {
  assert.equal(await b.openFrom("diff", old, now, "--fail-above=10%", "--match=entry/grown"), 1);
  await b.assertHolds("#verdict .failed", "Gate failed: 1 row grew by more than 10%", "");
  await b.assertTexts(".row", ["entry/grown fails 100 150 +50 +50.00% 1"]);
  await b.follow(".details a", "Show among the counters");
  await b.assertTexts(".row[aria-selected=true] .title", ["grown fails"]);
  assert.deepEqual(await b.names(), ["entry", "grown"]);
});

b.check(
  "the differential flame graph colours rises and falls, and has either side's widths",
  async () => {
    const redOverBlue = (name) =>
      b.evaluate((start) => {
        const frame = [...document.querySelectorAll(".frame")].find((one) =>
          one.textContent.startsWith(start),
        );
        const [red, , blue] = getComputedStyle(frame).backgroundColor.match(/[\d.]+/g);
        return Math.round(5 * (red - blue));
      }, name);
    await b.openFrom("diff", old, now);
    await b.tab("Timers");
    assert.ok((await redOverBlue("parse")) > 0);
    assert.ok((await redOverBlue("emit")) < 0);
    assert.equal(Math.abs(await redOverBlue("main")), 0);
    await b.click(".row .name", "parse");
    await b.assertHolds(".caption", "parse: 500 ns → 1.00 µs (+100.00%)");
    assert.ok(!(await b.texts(".frame span")).includes("check"));
    await b.evaluate(() => document.querySelector(".differential select").focus());
    await b.press("ArrowDown");
    await b.reload();
    const share = (await b.boxOf(".frame", "check")).width / (await b.boxOf(".flame")).width;
    assert.equal(Math.round(100 * share), 10);
  },
);

b.check("a renamed record is one row, and counters alone get a flame graph", async () => {
  const before = counts("before.tally", ["count  entry/f(int)  10  at=1:1"]);
  const after = counts("after.tally", ["count  entry/f(long)  12  at=1:1"]);
  await b.openFrom("diff", before, after, "--follow-renames");
  await b.tab("Counters");
  await b.click(".row .name", "f");
  await b.assertHolds(".row[aria-selected=true]", "10 12 +2");
  await b.assertHolds(".details", "Was entry/f(int)");
  await b.tab("Flame graph");
  await b.assertHolds(".frame", "self +2");
});

b.check("a comparison's names stay text, and its sides may be empty", async () => {
  const empty = b.dump("nothing.tally", []);
  await b.openFrom("diff", b.input("export/Inputs/hostile.tally"), empty);
  await b.press(..."1234567");
  assert.equal(await b.evaluate(() => window.broken ?? document.querySelector("img")), null);
  await b.openFrom("diff", empty, empty);
  await b.assertHolds("#verdict li", "0 compared", "");
});

b.check(
  "stacks that have all gone keep their tab, and a whole keeps its parts' total",
  async () => {
    const before = counts("before.tally", [
      "count  n  1",
      "count  n/a  2",
      "count  n:by-stack/main  3",
    ]);
    await b.openFrom("diff", before, counts("after.tally", ["count  n/a  5"]));
    await b.tab("Counters");
    await b.assertHolds(".row", "n 3 5 +2");
    await b.tab("Stacks");
    await b.assertHolds(".row", "main missing 3 – −3");
  },
);
