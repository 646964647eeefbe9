// Uses the built page in headless Chromium, as a visitor would. `make test-playground` runs this in
// a folder beside the page's. CHROMIUM names the browser, if it is not on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";

const FILES = new Map([
  ["index.html", "text/html"],
  ["playground.js", "text/javascript"],
  ["style.css", "text/css"],
  ["icon.svg", "image/svg+xml"],
]);

const server = createServer((request, response) => {
  const file = basename(request.url ?? "");
  const type = FILES.get(file);
  if (type) response.setHeader("Content-Type", type).end(readFileSync(`../playground/${file}`));
  else response.writeHead(404).end();
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const folder = `http://127.0.0.1:${port}/some/folder/`;
const address = `${folder}index.html`;

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });

/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
let faults;

beforeEach(async () => {
  page = await context.newPage();
  faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(folder) && !/^(blob|data|file):/.test(url)) faults.push(`fetched ${url}`);
  });
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(faults, []);
});

after(async () => {
  await browser.close();
  server.close();
});

// ---- What a visitor does and sees ----

/** @param {string | Buffer} script */
const codeOf = (script) => deflateSync(script).toString("base64url");

/** @param {string} script */
const open = (script) => page.goto(`${address}#script=${codeOf(script)}`);

/** @param {string} name */
const click = (name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(selector: string, text: string | RegExp) => Promise<void>} */
const see = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @param {string} selector */
const textsOf = (selector) => page.locator(selector).allTextContents();

/** @param {string} script */
async function write(script) {
  await page.locator(".cm-content").press("ControlOrMeta+a");
  await page.keyboard.insertText(script);
}

async function frame() {
  await see("#counters", "frame");
  return Number(/[\d,]+/.exec(await page.innerText("#counters"))?.[0].replaceAll(",", ""));
}

/** @type {(x: number, y: number) => Promise<number[]>} */
const colourAt = (x, y) =>
  page
    .locator("#stage")
    .evaluate(
      (/** @type {HTMLCanvasElement} */ canvas, { x, y }) => [
        ...(canvas.getContext("2d")?.getImageData(x * canvas.width, y * canvas.height, 1, 1).data ??
          []),
      ],
      { x, y },
    );

// ---- Running ----

void test("every example in the menu runs without a problem", async () => {
  await page.goto(address);
  await page.locator("#stage").waitFor();
  const names = await page
    .locator("#examples optgroup option")
    .evaluateAll((options) => options.map((option) => option.getAttribute("value") ?? ""));
  assert.ok(names.includes("danmaku") && names.includes("missiles"));
  for (const name of names.reverse()) {
    const before = await page.innerText(".cm-content");
    await page.selectOption("#examples", name);
    await page.waitForFunction(
      (text) =>
        /** @type {HTMLElement} */ (document.querySelector(".cm-content")).innerText !== text,
      before,
    );
    await see("#counters", /frame \d\d/);
    assert.deepEqual(await textsOf("#output .error, #status.error, .cm-lintRange"), [], name);
  }
});

void test("the page opens from a disk, and the stage is drawn", async () => {
  const script = "import stage\nstage.rect(-160, 0, 320, 480, 0xff0000).glow = 0\nloop { yield }";
  await page.goto(`${pathToFileURL("../playground/index.html").href}#script=${codeOf(script)}`);
  await page.locator("#stage").waitFor();
  assert.deepEqual(await colourAt(0.25, 0.5), [255, 0, 0, 255]);
  assert.notDeepEqual(await colourAt(0.75, 0.5), [255, 0, 0, 255]);
});

void test("a script runs, pauses, steps and restarts", async () => {
  await open('print(sin(1), "弾")\nloop { yield }');
  await see("#output", "0.8414709848078965 弾");
  assert.equal(await page.isVisible("#stage"), false);
  await click("Pause");
  await click("Restart");
  await see("#counters", "frame 0 ");
  await click("Step");
  await click("Step");
  await see("#counters", "frame 2 ");
  assert.equal(await frame(), 2);
  await click("Run");
  await see("#counters", /frame \d\d/);
});

void test("a program that ends, or can never go on, says so", async () => {
  await open("yield");
  await see("#counters", /frame 1 · 0\stasks · ended/);
  await write("wait signal()");
  await see("#counters", "every task waits for ever");
});

void test("keys reach the game only while the canvas has the focus", async () => {
  await open(`import stage
    let keys = ["left": stage.LEFT, "right": stage.RIGHT, "up": stage.UP, "down": stage.DOWN,
      "fire": stage.FIRE, "alt": stage.ALT, "slow": stage.SLOW, "menu": stage.MENU]
    loop {
      for name, key in keys { if stage.pressed(key) { print(name) } }
      yield
    }`);
  await page.locator("#stage").waitFor();
  await page.press("#output", "x");
  await page.click("#stage");
  const keys = { ArrowLeft: "left", d: "right", ArrowUp: "up", s: "down" };
  const buttons = { z: "fire", x: "alt", Shift: "slow", Enter: "menu" };
  for (const [key, name] of Object.entries({ ...keys, ...buttons })) {
    await page.keyboard.press(key);
    await see("#output", name);
  }
  assert.deepEqual(await textsOf("#output div"), Object.values({ ...keys, ...buttons }));
});

// ---- Editing ----

/** @type {(word: string, fields?: string) => string} */
const counter = (word, fields = "x") => `struct Thing { ${fields} }
  var turns = 0
  fn speak() { print("${word} \${turns > 0 ? "later" : "first"}") }
  loop { speak(); turns += 1; sleep 0.1 }`;

void test("an edit is reloaded, and one that cannot be restarts the program", async () => {
  await open(counter("old"));
  await see("#output", "old later");
  await write(counter("new"));
  await see("#output", "new later");
  await see("#status", "Reloaded");
  assert.ok(!(await textsOf("#output div")).includes("new first"));

  await write(counter("other", "x, y"));
  await see("#status", /Restarted.*Thing/);
  await see("#output", /^other first/);
});

void test("a compile error is marked at its place, and the program runs on", async () => {
  await open(counter("old"));
  await see("#output", "old first");
  await write('let speed = 1\nprint("弾🚀", sped)');
  await see("#status.error", /Line 2: .*sped.*speed/);
  assert.deepEqual(await textsOf(".cm-lintRange-error"), ["sped"]);
  assert.equal(await page.innerText("#pause"), "Pause");

  await write(counter("mended"));
  await see("#output", "mended later");
  assert.deepEqual(await textsOf(".cm-lintRange"), []);
});

void test("a failure of many tasks is shown once, at the script's line", async () => {
  await open('import stage\nrepeat 1000 { spawn {\n  stage.circle("here")\n} }');
  await see("#counters", "ended");
  assert.deepEqual(await textsOf("#output .error button"), ["line 3"]);
  await click("line 3");
  await see(".cm-activeLine", 'stage.circle("here")');
});

void test("what the playground cannot supply is an error", async () => {
  await open("extern fn play()\nplay()");
  await see("#output .error", "play");
  await write('import "other.mt"');
  await see("#status.error", "only one file");
});

void test("the highlighter tells code from strings and comments", async () => {
  await open('let frames = 2 // if\nsleep frames frames\nprint("if ${ join [] } }") /* if\nif */');
  await see(".keyword", "join");
  assert.deepEqual(await textsOf(".keyword"), ["let", "sleep", "frames", "join"]);
});

// ---- Scripts that misbehave ----

void test("an endless loop fails, and endless slow frames leave the page usable", async () => {
  await open("loop { }");
  await see("#output .error", "budget");
  await write("loop { spawn { loop { } }; yield }");
  await see("#status", "Restarted");
  await page.selectOption("#examples", "missiles");
  await see("#output", "fire 1!");
});

void test("output is bounded", async () => {
  await open('repeat 3 { repeat 10000 { print(array(1000, "x")) }; yield }');
  await see("#counters", "ended");
  const lines = await textsOf("#output div");
  assert.ok(lines.length <= 500 && lines.every((line) => line.length <= 2001));
  assert.match(lines.at(-1) ?? "", /more lines/);
});

void test("a script's text is never HTML", async () => {
  const html = "<img src=x><b>bold</b>";
  await open(`print("${html}")\nerror("${html}")`);
  await see("#output .error", html);
  await page.hover(".cm-lint-marker");
  await see(".cm-tooltip", html);
  await write(`import "${html}"`);
  await see("#status.error", html);
  assert.equal(await page.locator("main img[src], b").count(), 0);
});

// ---- Links ----

void test("a copied link carries the script, and Back returns to it", async () => {
  await page.goto(address);
  await page.locator("#stage").waitFor();
  await write('print("弾幕 🚀 #&%=")');
  await click("Copy link");
  await see("#share", "Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.goto("about:blank");
  await page.goto(link);
  await see("#output", "弾幕 🚀 #&%=");
  await page.selectOption("#examples", "missiles");
  await see("#output", "fire 1!");
  await page.goBack();
  await see("#output", "弾幕 🚀 #&%=");
});

void test("a damaged or huge link gets a message, and a page that works", async () => {
  const code = codeOf('print("a script that is long enough to damage")');
  for (const [ending, message] of /** @type {const} */ ([
    [`script=${code.slice(0, -4)}`, "damaged"],
    [`script=${code.slice(0, 20)}AAAA${code.slice(24)}`, "damaged"],
    ["script=%%%", "damaged"],
    [`script=${codeOf(Buffer.from([0xff, 0xfe]))}`, "damaged"],
    [`script=${codeOf(" ".repeat(20e6))}`, "too large"],
    [`script=${"A".repeat(100e3)}`, "too large"],
    ["example=missing", "names no script"],
  ])) {
    await page.goto("about:blank");
    await page.goto(`${address}#${ending}`);
    await see("#notice", message);
    await page.locator("#stage").waitFor();
  }
  await write(`// ${randomBytes(60e3).toString("hex")}`);
  await click("Copy link");
  await see("#notice", "too large for a link");
});

// ---- Looks ----

void test("the page fits a desktop and a phone", async () => {
  await page.goto(address);
  for (const width of [1440, 360]) {
    await page.setViewportSize({ width, height: 800 });
    await page.locator("#stage").waitFor();
    const box = await page.locator("#stage").boundingBox();
    assert.ok(box && box.width >= 340 && box.y + box.height <= 800);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});

void test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync("package-lock.json", "utf8"), /"resolved"/);
});
