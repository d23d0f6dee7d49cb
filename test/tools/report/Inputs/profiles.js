// Profiles that several tests open.

const fs = require("node:fs");
const {dump, input} = require("./browser.js");

const numbered = (count, make) => Array.from({length: count}, (_, index) => make(index + 1));

/** Writes a source file whose line N reads `line N of NAME`. */
function source(name, length) {
  fs.mkdirSync("src/lib", {recursive: true});
  fs.writeFileSync(`src/${name}`, numbered(length, (n) => `line ${n} of ${name}\n`).join(""));
  return `${process.cwd()}/src/${name}`;
}

/** Large enough that its tree does not start open. Function `fN` ran N times, at gc.c:10N. */
const program = dump("program.tally", [
  `file  1  ${source("gc.c", 900)}`,
  `file  2  ${source("lib/util.c", 300)}`,
  `file  3  ${source("util.c", 300)}`,
  ...numbered(70, (n) => `count  entry/f${n}  ${n}  at=1:${10 * n}`),
  "count  entry/unused  0  at=2:200",
  "count  entry/helper  3  at=3:7",
  "count  branch/f45/1/true  45  at=1:455",
  "count  branch/f45/1/false  0  at=1:455",
  "count  branch/f45/2/true  1800000  at=1:45",
  "count  branch/f45/2/false  7  at=1:45",
  "count  branch/f45/3/true  0  at=1:457",
  "count  branch/f45/3/false  0  at=1:457",
  "count  switch/f9/1/case=1  9  at=1:91",
  "count  switch/f9/1/case=2  0  at=1:91",
  "count  call/malloc  5",
  "count  call/malloc:by-stack/main/f1  1",
  "count  call/malloc:by-stack/main/f2/f3  4",
  "hist  size  1  sum=1  min=1  max=1  buckets=1:1  at=1:11",
  "hist  trips  2  sum=2  min=1  max=1  buckets=1:2",
  "gauge  depth  0  max=1",
  "gauge  queue  0  max=2",
  "event  load  1  sum=1  min=1  max=1",
  "event  store  2  sum=2  min=1  max=1",
  "timer  time/main  1  id=1  parent=0  total_ns=1000  self_ns=100  at=3:100",
  "timer  time/parse  1  id=2  parent=1  total_ns=600  self_ns=50",
  "timer  time/lex  1  id=3  parent=2  total_ns=550  self_ns=550",
  "timer  time/emit  1  id=4  parent=1  total_ns=300  self_ns=200",
  "timer  time/lex  1  id=5  parent=4  total_ns=100  self_ns=100",
]);

module.exports = {
  numbered,
  program,
  source,
  kinds: input("export/Inputs/kinds.tally"),
  windows: input("export/Inputs/windows.tally"),
};
