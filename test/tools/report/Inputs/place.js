// The reader's place survives reloading, going back, searching, sorting and scrolling.

const assert = require("node:assert/strict");
const b = require("./browser.js");
const {program, windows} = require("./profiles.js");

const erase = (text) => b.press(...Array(text.length).fill("Backspace"));

/** All that says where the reader is. */
async function place() {
  const parts = [
    ".row[aria-selected=true]",
    "[aria-sort]",
    ".frame",
    ".code.chosen",
    ".details h2",
  ];
  return [
    await b.texts("[role=tab][aria-selected=true]", ""),
    await b.searchText(),
    await b.texts(`:is(${parts.join()})`),
  ];
}

async function assertSurvivesReload() {
  const expected = await place();
  await b.reload();
  assert.deepEqual(await place(), expected);
}

b.check("the address holds the chosen row of every tab", async () => {
  await b.open(program, windows);
  for (const key of "12345678") {
    await b.press(key);
    const first = await place();
    await b.press("End", "ArrowUp", "End");
    assert.notDeepEqual(await place(), first);
    await assertSurvivesReload();
  }
});

b.check("the address holds the search, the order, the zoom and the line", async () => {
  await b.open(program);
  await b.tab("Timers");
  await b.click(".frame", "emit");
  await b.click(".head button", "Calls");
  await b.search("lex");
  // This is the second timer of its name.
  await b.click(".row .caller", "← time/emit");
  await b.assertTexts(".frame span", ["main", "emit", "lex"]);
  await assertSurvivesReload();
  await b.press("Escape", "7");
  await b.click(".code", "46line 46");
  await b.assertTexts(".code.chosen", ["46 line 46 of gc.c"]);
  await assertSurvivesReload();
});

b.check("an address with an unknown row says so", async () => {
  await b.open(program);
  await b.visit(`${await b.address()}#counters?row=entry/gone&sort=Nothing&zoom=%`);
  await b.assertTexts(".notice", ["This report has no counter “entry/gone”."]);
});

b.check("Back returns to the search and the row", async () => {
  await b.open(program);
  await b.search("f3");
  await b.follow(".row a", "gc.c:330");
  await b.assertTexts(".code.chosen", ["33 330 line 330 of gc.c"]);
  await b.back();
  assert.equal(await b.searchText(), "f3");
  await b.assertChosen("f33");
  await b.press("ArrowDown", "Enter");
  await b.assertTexts(".code.chosen", ["32 320 line 320 of gc.c"]);
  await b.back();
  await b.assertChosen("f32");
  await b.tab("Timers");
  await b.back();
  await b.assertChosen("f32");
});

b.check("clearing a search keeps the row", async () => {
  await b.open(program);
  await b.search("f12");
  await erase("f12");
  await b.assertChosen("f12");
  // Its first letters match other rows.
  await b.search("f5x");
  await erase("f5x");
  await b.assertChosen("f12");
  await b.search("f5x");
  await b.press("Escape");
  await b.assertChosen("f12");
  await b.search("f2");
  await b.click(".row .name", "f23");
  await b.press("/", "End");
  await erase("f2");
  await b.assertChosen("f23");
});

b.check("sorting keeps the chosen row in sight", async () => {
  await b.open(program);
  await b.click(".row .name", "f69");
  for (const title of ["Count", "Name", "Location", "Location"]) {
    await b.click(".head button", title);
    await b.assertHolds(".row[aria-selected=true] .name", "f69");
    await b.assertHolds(".details h2", "entry/f69");
  }
});

b.check("Esc clears the search and zooms out, wherever the focus is", async () => {
  await b.open(program);
  await b.tab("Timers");
  for (const focus of [() => {}, () => b.press("Enter"), () => b.click(".frame", "lex")]) {
    await b.click(".frame", "parse");
    await b.search("lex");
    await focus();
    await b.press("Escape");
    assert.equal(await b.searchText(), "");
    assert.equal((await b.texts(".frame")).length, 5);
  }
});

b.check("selected text stays selected while the list scrolls", async () => {
  const selection = () => b.evaluate(() => getSelection().toString());
  await b.open(program);
  await b.click(".toolbar button", "Open all");
  for (const [key, selector, text] of [
    ["1", ".row .name", "f70"],
    ["7", ".code span", "line 46 of gc.c"],
  ]) {
    await b.press(key);
    await b.dragAcross(await b.boxOf(selector, text));
    assert.equal(await selection(), text);
    for (const top of [30, 1500]) {
      await b.evaluate((to) => {
        getSelection().anchorNode.parentElement.closest(".list").scrollTop = to;
      }, top);
      await b.drawn();
      assert.equal(await selection(), text);
    }
  }
});

b.check("a tab is as it was left", async () => {
  await b.open(program);
  await b.click(".toolbar button", "Open all");
  await b.press("1", "End", "7", "ArrowDown", "ArrowDown");
  for (const key of "71") {
    await b.press(key);
    const before = await b.texts(":is(.row, .code)");
    await b.press("5");
    await b.press(key);
    await b.assertTexts(":is(.row, .code)", before);
  }
});
