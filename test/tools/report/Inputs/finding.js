// Searching, and the marks that can be searched for.

const assert = require("node:assert/strict");
const b = require("./browser.js");
const {program, windows} = require("./profiles.js");

b.check("a dimmed frame has its own caption", async () => {
  await b.open(program);
  await b.tab("Timers");
  await b.search("parse");
  await b.assertTexts(".frame:not(.dimmed) span", ["parse"]);
  await b.click(".frame", "emit");
  await b.assertTexts(".caption", ["time/emit: 300 ns (30.00%), self 200 ns, calls 1"]);
  await b.assertChosen("time/emit");
  assert.equal(await b.searchText(), "parse");
});

b.check("a branch that went one way has a mark, but not one that never ran", async () => {
  await b.open(program);
  await b.click("button.badge", "one way: 1");
  await b.assertTexts(".row .title", ["branch", "f45", "1 (always true) one way"]);
  await b.assertHolds(".details", "branch/f45/1 gc.c:455");
  await b.tab("Source");
  await b.assertTexts(".row .title", ["gc.c", "455: line 455 of gc.c one way"]);
  await b.assertTexts(".code.chosen .badge", ["one way"]);
});

b.check("a case without hits was never chosen", async () => {
  await b.open(program);
  await b.search("never chosen");
  await b.assertTexts(".row[aria-selected=true] .title", ["case=2 never chosen"]);
  await b.assertHolds(".details", "may still have run, through a goto");
});

b.check("a place finds the rows on exactly that line", async () => {
  await b.open(program);
  await b.search("gc.c:45");
  assert.deepEqual(await b.names(), ["branch", "f45", "2", "true", "false"]);
  await b.press("5");
  assert.deepEqual(await b.names(), ["branch", "f45", "1 (always true)", "true", "false"]);
  await b.tab("Source");
  await b.assertHolds(".code.chosen", "line 455 of gc.c");
  await b.search("lib/util.c");
  await b.tab("Counters");
  assert.deepEqual(await b.names(), ["entry", "unused"]);
  await b.search("gc.c:456");
  await b.follow(".notice a", "gc.c:456");
  await b.assertTexts(".code.chosen", ["456 line 456 of gc.c"]);
});

b.check("spaces around a search do not matter", async () => {
  await b.open(program);
  await b.search(" helper ");
  assert.deepEqual(await b.names(), ["entry", "helper"]);
});

b.check("every tab says when nothing matches", async () => {
  await b.open(program, windows);
  await b.search("nowhere");
  await b.press("Enter");
  for (const key of "12345678") {
    await b.press(key, "ArrowDown", "ArrowRight", "Enter");
    await b.assertHolds(".notice", "matches “nowhere”");
    assert.ok(!(await b.texts(".panel")).includes(""));
  }
  await b.click(".notice button", "Clear");
  await b.assertHolds(".row", "requests");
});
