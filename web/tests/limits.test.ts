import assert from "node:assert/strict";
import { after } from "node:test";
import type { Page } from "playwright-core";
import { launch } from "../tools/browser.ts";
import { IS_FIREFOX, lastOutput, press, reload, run, runScript, submit, visit } from "./support.ts";

const SETUP = "x = 1; dice [3, 6]; play pig";

async function assertAsItWas(page: Page): Promise<void> {
  assert.equal(await run(page, "x"), "1");
  await reload(page);
  assert.equal(await run(page, "x"), "1");
  assert.equal(await run(page, "r"), "You roll 6. Turn total 9.");
}

// Only Chromium has a flag that limits the memory.
if (!IS_FIREFOX) {
  // This stands for a device that has only 128 MiB to spare.
  const smallDevice = await launch("--js-flags=--wasm-max-mem-pages=2048");
  after(() => smallDevice.close());
  visit(
    "running out of memory leaves the session",
    async (page) => {
      await run(page, SETUP);
      for (const list of ["[2^8000 + n for n in 1..300000]", "[2^1000000 + n for n in 1..1500]"]) {
        assert.match(await run(page, `x = ${list}`), /^error: out of memory/);
      }
      await assertAsItWas(page);
    },
    {},
    smallDevice,
  );
}

visit("long work shows progress, leaves the prompt alive, and stops", async (page) => {
  await submit(page, `${SETUP}; x = count primes <= 1e17; x = 3`);
  await page.waitForSelector("#working progress[value]");
  await submit(page, "x = 4");
  assert.equal(await page.innerText("#waiting"), "Waiting: x = 4");
  await page.keyboard.type("toti");
  await page.keyboard.press("Tab");
  assert.equal(await page.inputValue("#statement"), "totient(");
  await press(page, "Stop");
  assert.deepEqual(await page.locator(".notice:visible").allTextContents(), [
    "Stopped. The session is as it was.",
    "Not run: x = 4",
  ]);
  await assertAsItWas(page);
});

visit("a long factoring names its stage, and shows what it found when it is stopped", async (page) => {
  await submit(page, "factor 12 * (next prime 3^190) * (next prime 7^114)");
  await page.waitForSelector("#working :text('elliptic curves, 187 digits')");
  await press(page, "Stop");
  assert.match(await lastOutput(page), /found so far: 2\^2 \* 3\. .* 187 digits.* out of reach/);
});

visit("Escape and Ctrl-C stop an endless loop", async (page) => {
  await run(page, `${SETUP}; spin(n) = spin(n + 1)`);
  for (const key of ["Escape", "Control+c"]) {
    await submit(page, "x = spin(0)");
    await page.waitForSelector("#working");
    await page.keyboard.press(key);
    assert.match(await lastOutput(page), /^Stopped/);
  }
  await assertAsItWas(page);
});

visit("Escape closes a menu, and leaves the work running", async (page) => {
  await submit(page, "spin(n) = spin(n + 1); spin(0)");
  await page.waitForSelector("#working");
  await page.getByRole("button", { name: "Files" }).click();
  await page.keyboard.press("Escape");
  await page.waitForSelector("#files", { state: "hidden" });
  assert.doesNotMatch(await page.innerText("#transcript"), /Stopped/);
});

visit("a session that is too large to keep is refused", async (page) => {
  assert.match(await run(page, `${SETUP}; big = 2^100000; x = [big for n in 1..3000]`), /at most 64 MB/);
  await assertAsItWas(page);
});

visit("primes are counted past 2^64, and refused past the page's limit", async (page) => {
  assert.equal(await run(page, "sum primes 2^64 - 1000..2^64 + 1000"), "848550227390639377530");
  assert.match(await run(page, "count primes <= 1e23"), /up to 1e22.*the limit is 1e24/s);
});

visit("the limit on output never cuts a number", async (page) => {
  const cut = await run(page, "print primes 1..1e15");
  const [, before, last] =
    /(\d+) (\d+)\s+error: .* at most 1 MB/.exec(cut.slice(-400)) ?? assert.fail(cut.slice(-400));
  assert.equal(await run(page, `next prime ${before}`), last);
  await runScript(page, "[10^600000, 10^600000]");
  assert.match(await lastOutput(page), /^10{600000}\s+script:1:1: error: .* at most 1 MB/);
});

visit("Ctrl-C on text that is selected at the prompt leaves the work running", async (page) => {
  await submit(page, "spin(n) = spin(n + 1); spin(0)");
  await page.waitForSelector("#working");
  await page.fill("#statement", "to copy");
  await page.locator("#statement").selectText();
  // Older Firefox reports no selection when it is inside a field.
  await page.evaluate("getSelection = () => ''");
  await page.keyboard.press("Control+c");
  assert.doesNotMatch(await page.innerText("#transcript"), /Stopped/);
});

visit("endless output ends, and the transcript stays bounded", async (page) => {
  await run(page, SETUP);
  assert.match(await run(page, "primes"), /Stopped after 1,000 items/);
  assert.match((await run(page, "print primes")).slice(-400), /at most 1 MB/);
  await runScript(page, "primes\n".repeat(3));
  assert.match((await lastOutput(page)).slice(-400), /at most 1 MB/);
  assert(await page.$eval("#transcript", (it) => it.textContent.length <= 3_000_000));
  assert(await page.isVisible("#trimmed"));
  await assertAsItWas(page);
});
