// Drives a report in the headless browser that $BROWSER names, by real pointer and key events.
// Each action returns once the page has handled it and drawn the result, so no test depends on speed.

const assert = require("node:assert/strict");
const {execFileSync, spawnSync} = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const {after, before, test} = require("node:test");
const {pathToFileURL} = require("node:url");
const puppeteer = require("puppeteer-core");

const DESKTOP = {width: 1400, height: 900};
const VIEW = ".view:not([hidden]) ";

const LAUNCHES = {
  chromium: {
    browser: "chrome",
    programs: "chromium-headless-shell chromium chromium-browser",
    headless: "shell", // it draws no window around the page, which saves a quarter of the time
    args: ["--disable-gpu", "--disable-quic", "--disable-component-update"].concat(
      process.getuid() === 0 ? ["--no-sandbox"] : [],
    ),
  },
  firefox: {
    browser: "firefox",
    programs: "firefox-esr firefox",
    // Spare processes, toolbars, history and animations cost more than the pages do.
    args: ["--kiosk"],
    extraPrefsFirefox: {
      "browser.chrome.site_icons": false,
      "browser.sessionhistory.max_total_viewers": 0,
      "browser.sessionstore.interval": 1e8,
      "dom.ipc.processPrelaunch.enabled": false,
      "fission.autostart": false,
      "places.history.enabled": false,
      "ui.caretBlinkTime": 0,
      "ui.prefersReducedMotion": 1,
    },
  },
};

let browser;
let page;
let pageCount = 0;
const complaints = [];

/** Runs in each page before its own script. */
function watchPage() {
  const frame = () => new Promise(requestAnimationFrame);
  const timers = new Map();
  let inputs = [];
  for (const type of ["keydown", "pointerup", "pointermove"]) {
    addEventListener(type, () => inputs.push(type), true);
  }
  window.probe = {
    /** Resize observers run after a frame's callbacks, and a message comes after both. */
    async drawn() {
      await frame();
      const {port1, port2} = new MessageChannel();
      await new Promise((done) => {
        port1.onmessage = done;
        port2.postMessage(null);
      });
    },
    async ready() {
      while (!document.hasFocus()) await frame();
      await this.drawn();
    },
    async handled(type, count) {
      while (inputs.filter((one) => one === type).length < count) await frame();
      inputs = [];
      await this.drawn();
    },
    runTimers() {
      for (const [id, callback] of timers) {
        clearTimeout(id);
        callback();
      }
    },
  };
  const [set, clear] = [setTimeout, clearTimeout];
  window.setTimeout = (callback, delay) => {
    const id = set(() => timers.delete(id) && callback(), delay);
    timers.set(id, callback);
    return id;
  };
  window.clearTimeout = (id) => timers.delete(id) && clear(id);
}

before(async () => {
  const {programs, ...options} = LAUNCHES[process.env.BROWSER];
  const found = execFileSync("bash", ["-c", `command -v ${programs}`], {encoding: "utf8"});
  const executablePath = found.split("\n")[0];
  browser = await puppeteer.launch({
    ...options,
    executablePath,
    defaultViewport: DESKTOP,
    timeout: 0,
  });
  page = await browser.newPage();
  page.setDefaultTimeout(0); // lit has the limit
  await page.evaluateOnNewDocument(watchPage);
  page.on("pageerror", (error) => complaints.push(error.stack));
  // This also catches any load from the network, which the page's policy refuses aloud.
  page.on("console", (message) => complaints.push(message.text()));
});

after(() => browser.close());

/** A test that also fails if the page throws or logs anything. */
function check(title, body) {
  test(title, async () => {
    complaints.length = 0;
    await body();
    assert.deepEqual(complaints, []);
  });
}

/** Writes a dump of lines whose fields are parted by two spaces, and returns its name. */
function dump(name, lines, runs = 1) {
  const body = lines.map((line) => `${line.replaceAll("  ", "\t")}\n`).join("");
  fs.writeFileSync(name, `tally-dump\t1\nruns\t${runs}\n${body}end\n`);
  return name;
}

/** Loads the page that a verb of `tally` writes. Returns the verb's exit status. */
async function openFrom(verb, ...inputs) {
  const file = path.resolve(`page-${++pageCount}.html`);
  const {status, stderr} = spawnSync("tally", [verb, "--format=html", "-o", file, ...inputs]);
  assert.ok(fs.existsSync(file), String(stderr));
  await page.goto(pathToFileURL(file).href);
  await ready();
  return status;
}

async function open(...inputs) {
  assert.equal(await openFrom("export", ...inputs), 0);
}

const evaluate = (...args) => page.evaluate(...args);

/** Waits until the page has drawn what scrolling or resizing called for. */
const drawn = () => evaluate(() => window.probe.drawn());

/** A page that has loaded may not have the focus yet, and would lose keys. */
const ready = () => evaluate(() => window.probe.ready());

const handled = (...inputs) => evaluate((...given) => window.probe.handled(...given), ...inputs);

/** The address as it will be once the page has written it. */
function address() {
  return evaluate(() => {
    window.probe.runTimers();
    return location.href;
  });
}

async function reload() {
  await address();
  await page.reload();
  await ready();
}

/** Loads an address afresh, as a person does who was sent it. */
async function visit(url) {
  await page.goto("about:blank");
  await page.goto(url);
  await ready();
}

/** Runs `action`, which changes the address, and waits until the page has followed. */
async function navigating(action) {
  await evaluate(() => {
    window.followed = new Promise((done) => addEventListener("hashchange", () => done()));
  });
  await action();
  await evaluate(() => window.followed.then(window.probe.drawn));
}

const back = () => navigating(() => evaluate(() => history.back()));

/** The text of each element in sight, with single spaces. A selector looks in the open view. */
function texts(selector, scope = VIEW) {
  return evaluate(
    (all) =>
      [...document.querySelectorAll(all)]
        .filter((element) => element.getClientRects().length)
        // biome-ignore lint/performance/useDomNodeTextContent: this parts cells as a reader does
        .map((element) => element.innerText)
        .map((text) =>
          text
            .replace(/\s+/g, " ")
            .replace(/ (:\d)/g, "$1")
            .trim(),
        ),
    scope + selector,
  );
}

/** The box of the first element whose text starts with `text`. */
function boxOf(selector, text = "", scope = VIEW) {
  return evaluate(
    (all, start) => {
      const found = [...document.querySelectorAll(all)].find(
        (element) => element.getClientRects().length && element.textContent.startsWith(start),
      );
      if (!found) throw new Error(`nothing is ${all} and starts with ${start}`);
      found.scrollIntoView({block: "nearest", inline: "nearest"});
      return found.getBoundingClientRect().toJSON();
    },
    scope + selector,
    text,
  );
}

async function click(...target) {
  const {x, y, width, height} = await boxOf(...target);
  await page.mouse.click(x + width / 2, y + height / 2);
  await handled("pointerup", 1);
}

async function pointAt(x, y) {
  await page.mouse.move(x, y);
  await handled("pointermove", 1);
}

async function dragAcross({left, right, y, height}) {
  await page.mouse.move(left + 1, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(right - 1, y + height / 2);
  await page.mouse.up();
  await handled("pointerup", 1);
}

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await handled("keydown", keys.length);
}

async function search(text) {
  await page.keyboard.type(`/${text}`);
  await handled("keydown", 1 + text.length);
}

async function resize(viewport) {
  await page.setViewport(viewport);
  await evaluate(async (width) => {
    do await window.probe.drawn();
    while (innerWidth !== width);
    await window.probe.drawn();
  }, viewport.width);
}

async function atWidth(width, body) {
  await resize({width, height: 800});
  try {
    await body();
  } finally {
    await resize(DESKTOP);
  }
}

async function assertTexts(selector, expected, scope) {
  assert.deepEqual(await texts(selector, scope), expected);
}

/** The elements' texts, joined by ` | `, must hold `part`. */
async function assertHolds(selector, part, scope) {
  const text = (await texts(selector, scope)).join(" | ");
  assert.ok(text.includes(part), `${selector} lacks “${part}”: ${text}`);
}

module.exports = {
  address,
  assertHolds,
  assertTexts,
  atWidth,
  back,
  boxOf,
  check,
  click,
  dragAcross,
  drawn,
  dump,
  evaluate,
  navigating,
  open,
  openFrom,
  pointAt,
  press,
  reload,
  search,
  texts,
  visit,
  assertChosen: (name) => assertTexts(".row[aria-selected=true] .name", [name]),
  follow: (...link) => navigating(() => click(...link)),
  input: (name) => path.join(__dirname, "../..", name),
  page: () => page,
  names: () => texts(".row .name"),
  searchText: () => evaluate(() => document.getElementById("search").value),
  tab: (title) => click("[role=tab]", title, ""),
};
