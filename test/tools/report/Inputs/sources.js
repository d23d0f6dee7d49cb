// Locations, and source text that is there, missing or changed.

const assert = require("node:assert/strict");
const b = require("./browser.js");
const {program, source} = require("./profiles.js");

const sieve = [
  b.input("annotate/Inputs/sieve.tally"),
  `--prefix-map=/builds/app=${b.input("annotate/Inputs")}`,
];

b.check("a line has its count and remarks", async () => {
  await b.open(...sieve);
  await b.follow(".row a", "sieve.txt:4");
  await b.assertHolds(".code.chosen", "250 4 if (n % d == 0 && n != d)");
  await b.assertHolds(".code.chosen .remark", "30.00% true of 250");
  await b.assertHolds(".code", '/* "</script>" */');
});

b.check("a location leads to its own line, whether or not that ran", async () => {
  await b.open(program);
  await b.search("unused");
  const link = await b.evaluate(() => document.querySelector(".row a").href);
  await b.follow(".row a", "lib/util.c:200");
  await b.assertTexts(".code.chosen", ["0 200 line 200 of lib/util.c"]);
  await b.visit(link);
  await b.assertTexts(".code.chosen", ["0 200 line 200 of lib/util.c"]);
  await b.tab("Timers");
  await b.follow(".row a", "src/util.c:100");
  await b.assertHolds(".code.chosen", "100 line 100 of util.c");
});

b.check("source that was left out is not in the page", async () => {
  await b.open(...sieve, "--no-source");
  assert.ok(!(await b.evaluate(() => document.body.innerHTML)).includes("Counts primes"));
  await b.tab("Source");
  await b.assertTexts(".problem", ["the source text was left out"]);
});

b.check("a source that is missing or changed says so, and keeps its counts", async () => {
  await b.open(
    b.dump("moved.tally", [
      "meta  stop_ns  1000000000",
      "file  1  /nowhere/gone.c",
      `file  2  ${source("cut.c", 2)}`,
      `file  3  ${source("edited.c", 9)}`,
      "count  entry/gone  30  at=1:7",
      "count  entry/cut  20  at=2:50",
      "count  entry/edited  10  at=3:2",
    ]),
  );
  for (const [name, problem, line] of [
    ["gone", "cannot read /nowhere/gone.c", "30 7"],
    ["cut", "shorter than the one that was compiled", "20 50"],
    ["edited", "newer than the run", "10 2 line 2 of edited.c"],
  ]) {
    await b.click(".row .name", name);
    await b.assertHolds(".problem", problem);
    await b.follow(".details a", name);
    await b.assertHolds(".problem", problem);
    await b.assertTexts(".code.chosen", [line]);
    await b.back();
  }
});
