import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../tools/paths.ts";
import { openTab, press, reload, run, url, visit } from "./support.ts";

visit("the session, the history and the drafts that release 1.0 stored open whole", async (page) => {
  const pieces = readFileSync(join(ROOT, "web/tests/release-1.0-pieces.jsonl"), "utf8").split(/(?<=\n)/);
  await page.evaluate(async (pieces) => {
    localStorage.setItem("primeplay.draft.My script", "6 * 7");
    localStorage.setItem("primeplay.history", '["2^10"]');
    await new Promise((resolve) =>
      indexedDB.deleteDatabase("primeplay").addEventListener("success", resolve),
    );
    const opening = indexedDB.open("primeplay");
    opening.addEventListener("upgradeneeded", () => {
      const table = opening.result.createObjectStore("pieces", { autoIncrement: true });
      for (const piece of pieces) table.add(new TextEncoder().encode(piece));
    });
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    opening.result.close();
  }, pieces);
  // The page at this path has not been opened before, so it has no session of its own.
  const upgraded = await openTab(page.context(), new URL("/upgraded/", url).href);
  await upgraded.press("#statement", "ArrowUp");
  assert.equal(await upgraded.inputValue("#statement"), "2^10");
  assert.equal(await upgraded.inputValue("#editor textarea"), "6 * 7");
  await press(upgraded, "Roll");
  await reload(upgraded);
  assert.equal(await upgraded.innerText("#hold"), "Hold 14");
  assert.equal(await run(upgraded, "f(1)"), "1180591620717411303425");
  await run(upgraded, "reset");
  await reload(upgraded);
  assert.match(await run(upgraded, "x"), /unknown name/);
});

visit("saving goes on after the browser has closed the connection and emptied the storage", async (page) => {
  await run(page, "x = 1");
  await page.evaluate(async () => {
    const deleting = indexedDB.deleteDatabase("primeplay:/primeplay/");
    await new Promise((resolve) => deleting.addEventListener("success", resolve));
  });
  await run(page, "y = 2");
  await reload(page);
  assert.equal(await run(page, "x + y"), "3");
});

visit("a write that fails is reported, and made up for by the next", async (page) => {
  await page.evaluate(`{
    const add = IDBObjectStore.prototype.add;
    IDBObjectStore.prototype.add = () => {
      IDBObjectStore.prototype.add = add;
      throw new DOMException("full", "QuotaExceededError");
    };
    null;
  }`);
  assert.match(await run(page, "x = 1"), /cannot keep this session.*full/);
  await run(page, "y = 2");
  await reload(page);
  assert.equal(await run(page, "x + y"), "3");
});

visit("the page asks for persistent storage once there is something to keep", async (page) => {
  await page.evaluate("window.asked = 0; navigator.storage.persist = async () => ++asked; null");
  await run(page, "help");
  assert.equal(await page.evaluate("asked"), 0);
  await run(page, "x = 1; y = 2");
  assert.equal(await page.evaluate("asked"), 1);
});
