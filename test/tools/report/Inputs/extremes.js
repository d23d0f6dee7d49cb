// Hostile names, a narrow screen, and numbers and profiles at their limits.

const assert = require("node:assert/strict");
const b = require("./browser.js");
const {numbered, program, windows} = require("./profiles.js");

const MOST = "9223372036854775807";

b.check("names stay text", async () => {
  await b.open(b.input("export/Inputs/hostile.tally"));
  await b.assertHolds("#notes li", "count <i>\\x1b[2J</i>", "");
  for (const key of "123456") {
    await b.press(key, ...Array(10).fill("ArrowDown"));
    await b.assertHolds(".row .name", "<!--<script><img");
  }
  await b.press("1", "Home");
  await b.click(".row .name", "say");
  await b.reload();
  await b.assertChosen(`say "hi", it's`);
  assert.equal(await b.evaluate(() => window.broken ?? document.querySelector("img")), null);
});

b.check("a phone shows each row's name and main number", async () => {
  await b.atWidth(390, async () => {
    await b.open(program, windows);
    const rows = [
      "f70 70",
      "main 5",
      "trips 2",
      "queue 2",
      "time/parse 600 ns",
      "store 2",
      "gc.c 1,800,007",
      "requests 300/s",
    ];
    for (const [index, row] of rows.entries()) {
      await b.press(String(index + 1));
      await b.assertHolds(".row", row);
      assert.ok((await b.boxOf(".row .number")).right <= 390);
      assert.equal(await b.evaluate(() => document.documentElement.scrollWidth), 390);
    }
    await b.press("5");
    await b.evaluate(() => document.querySelector(".view:not([hidden]) select").focus());
    await b.press("ArrowUp");
    await b.assertHolds(".row", "time/lex ← time/parse 550 ns");
  });
});

b.check("the chosen row stays in sight when the window narrows", async () => {
  await b.open(program);
  await b.click(".toolbar button", "Open all");
  await b.click(".row .name", "f65");
  await b.atWidth(390, async () => {
    await b.assertTexts(".row[aria-selected=true]", ["f65 65"]);
    await b.press("5");
  });
  await b.atWidth(300, b.drawn);
});

b.check("a C++ name loses its scopes and parameters before the function's own name", async () => {
  const names = ["int", "long"].map(
    (type) => `database::storage::engine::Table::lookUpPrefix(${type}, ${"Key*, ".repeat(9)}Key*)`,
  );
  const lines = names.map((name) => `count  entry/${name}  1`);
  await b.atWidth(300, async () => {
    await b.open(b.dump("scopes.tally", lines));
    for (const part of ["::lookUpPrefix(i", "::lookUpPrefix(l"])
      await b.assertHolds(".row .name", part);
  });
});

b.check("names that are cut short still differ", async () => {
  const filler = "a_very_long_name_".repeat(6);
  const names = ["get", "put"].flatMap((verb) => [
    `${filler}${verb}_${filler}`,
    `${verb}_${filler}`,
  ]);
  await b.atWidth(390, async () => {
    await b.open(
      b.dump(
        "long.tally",
        names.map((name) => `count  entry/${name}  1`),
      ),
    );
    assert.equal(new Set(await b.names()).size, 1 + names.length);
    const hidden = await b.evaluate(
      () =>
        [...document.querySelectorAll(".row .name")].filter(
          (name) => name.scrollHeight > name.clientHeight || name.scrollWidth > name.clientWidth,
        ).length,
    );
    assert.equal(hidden, 0);
  });
});

b.check("a total that overflowed is not shown as a number, nor used in one", async () => {
  await b.open(
    b.dump("overflow.tally", [
      `count  n/big  ${MOST}  overflow=1`,
      `count  n/big:by-stack/main/f  ${MOST}  overflow=1`,
      "count  n/small  5",
      `hist  h  2  sum=${MOST}  min=1  max=1  buckets=1:2  overflow=1`,
      `timer  t  3  id=1  parent=0  total_ns=${MOST}  self_ns=${MOST}  overflow=1`,
    ]),
  );
  await b.assertHolds("#notes", "64 bits", "");
  await b.assertHolds(".row", "big overflow overflowed –");
  await b.assertHolds(".row", "small 5 –");
  await b.press("2");
  await b.assertHolds(".row", "f overflow overflowed overflowed –");
  await b.press("3");
  await b.assertHolds(".details", "Samples 2 Sum overflowed Mean –");
  await b.press("4");
  await b.assertTexts(".row", ["t overflow 3 overflowed overflowed –"]);
});

b.check("a profile without records, or with only zeros, says so", async () => {
  await b.open(b.dump("empty.tally", []));
  await b.press("/", "1", "Escape");
  await b.assertTexts("main", ["This profile has no records."], "");
  await b.open(b.dump("zeros.tally", ["count  entry/idle  0"]));
  await b.assertHolds(".notice", "Every counter is zero.");
  await b.click(".notice button", "Show them");
  assert.deepEqual(await b.names(), ["entry", "idle"]);
});

b.check("of a million rows, only those in sight are drawn", async () => {
  await b.open(
    b.dump(
      "million.tally",
      numbered(1e6, (n) => `count\tentry/f${n}\t${n}`),
    ),
  );
  assert.deepEqual((await b.names()).slice(0, 2), ["entry", "f1000000"]);
  await b.press("End");
  await b.assertChosen("f1");
  const [row, list] = [await b.boxOf(".row[aria-selected=true]"), await b.boxOf(".list")];
  assert.ok(Math.abs(row.bottom - list.bottom) < row.height / 2);
  assert.ok((await b.names()).length < 50);
  await b.navigating(() =>
    b.evaluate(() => location.assign("#counters?search=f77777&row=entry/f777771")),
  );
  await b.assertTexts("[role=status]", ["11 of 1,000,001 counters match"]);
  await b.assertChosen("f777771");
});
