import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { DIST } from "../tools/paths.ts";
import { serve } from "../tools/server.ts";
import { browser, idle, press, reload, run, submit } from "./support.ts";

interface Host {
  url: string;
  directory: string;
  goOffline(): void;
}

/** Defines a test with a host of its own, which serves a copy of the build. */
function hosted(name: string, body: (page: Page, host: Host) => Promise<void>): void {
  test(name, async () => {
    const directory = mkdtempSync(join(tmpdir(), "primeplay-"));
    cpSync(DIST, directory, { recursive: true });
    const { server, url } = await serve(0, directory);
    const goOffline = () => server.close().closeAllConnections();
    const context = await browser.newContext();
    context.setDefaultTimeout(60_000);
    try {
      await body(await context.newPage(), { url, directory, goOffline });
    } finally {
      await context.close();
      goOffline();
      rmSync(directory, { recursive: true });
    }
  });
}

test("every file that the page loads is named by its content", () => {
  const names = readdirSync(DIST).filter((name) => !["index.html", "offline.js", "manual"].includes(name));
  assert.equal(names.length, 4);
  for (const name of names) {
    const hash = createHash("sha256")
      .update(readFileSync(join(DIST, name)))
      .digest("hex");
    assert(name.includes(`-${hash.slice(0, 12)}.`), name);
  }
});

hosted("a module that is missing, or is the host's error page, is named as the cause", async (page, host) => {
  const name = readdirSync(DIST).find((it) => it.endsWith(".wasm")) ?? assert.fail();
  const path = join(host.directory, name);
  for (const spoil of [() => rmSync(path), () => writeFileSync(path, "<h1>Not found</h1>")]) {
    spoil();
    await page.goto(host.url);
    await page.waitForSelector(`#loading:has-text('${name} could not be downloaded')`);
  }
});

hosted("after Stop the page works offline, with no service worker", async (page, host) => {
  await page.addInitScript("delete Navigator.prototype.serviceWorker");
  await page.goto(host.url);
  await idle(page);
  host.goOffline();
  await submit(page, "x = 42; spin(n) = spin(n + 1); spin(0)");
  await page.waitForSelector(".statement:has-text('spin(0)')");
  await press(page, "Stop");
  assert.equal(await run(page, "x"), "42");
});

hosted("after one visit an update shows at once, and the page opens offline", async (page, host) => {
  await page.goto(host.url);
  await idle(page);
  await run(page, "x = 42");
  await page.evaluate("navigator.serviceWorker.ready.then(() => null)");
  const index = join(host.directory, "index.html");
  writeFileSync(index, readFileSync(index, "utf8").replace("<title>", "<title>newer "));
  await reload(page);
  assert.equal(await page.title(), "newer primeplay");
  host.goOffline();
  await reload(page);
  assert.equal(await run(page, "x"), "42");
});
