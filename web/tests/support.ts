import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import type { BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { IS_FIREFOX, idle, launch } from "../tools/browser.ts";
import { serve } from "../tools/server.ts";

export { IS_FIREFOX, idle, lastOutput, run, submit } from "../tools/browser.ts";

export const PHONE = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };

const browser = await launch();
const { server, url } = await serve(0);

export { browser, url };

after(async () => {
  await browser.close();
  server.close();
});

export async function openTab(context: BrowserContext, address = url): Promise<Page> {
  const page = await context.newPage();
  await page.goto(address);
  await idle(page);
  return page;
}

export async function reload(page: Page): Promise<void> {
  await page.reload();
  await idle(page);
}

/**
 * Defines a test with a new visitor. It also fails on any uncaught error or request to another place.
 * The service worker would fetch the whole build for each visitor, so it runs only in hosting.test.ts.
 */
export function visit(
  name: string,
  body: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
  using = browser,
): void {
  const attempt = async () => {
    const context = await using.newContext({ serviceWorkers: "block", ...options });
    context.setDefaultTimeout(60_000);
    if (IS_FIREFOX) await context.addInitScript(NOTE_DOWNLOADS);
    const errors: string[] = [];
    context.on("weberror", (error) => errors.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    const { origin } = new URL(url);
    const isOurs = (address: string) => new URL(address).origin === origin || address.startsWith("data:");
    context.on("request", (request) => isOurs(request.url()) || errors.push(request.url()));
    try {
      await body(await openTab(context));
      assert.deepEqual(errors, []);
    } finally {
      await context.close();
    }
  };
  // A driver's click can miss an element that is still moving. So a timeout, but never a failed
  // assertion, gets a second try, which the report shows.
  test(name, (context) =>
    attempt().catch((error: Error) => {
      if (error.name !== "TimeoutError") throw error;
      context.diagnostic(`tried again after: ${error.message}`);
      return attempt();
    }),
  );
}

export async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
  await idle(page);
}

export async function fillNumber(page: Page, selector: string, value: string): Promise<void> {
  // In Firefox, Playwright's `fill` adds to the number in a box, and does not replace it.
  await page.press(selector, "ControlOrMeta+a");
  await page.keyboard.type(value);
}

export async function runScript(page: Page, text: string): Promise<void> {
  if (await page.isHidden("#editor")) await press(page, "Script");
  await page.fill("#editor textarea", text);
  await press(page, "Run script");
}

export async function statements(page: Page): Promise<string[]> {
  await idle(page);
  return (await page.locator(".statement").allTextContents()).map((text) => text.slice(2, -1));
}

/** Picks a file with an item of the Files menu. */
export async function pick(page: Page, item: string, name: string, text: string): Promise<void> {
  // Firefox does not always report its file dialog, so the input is marked and no dialog opens.
  await page.$$eval("input[type=file]", (inputs: HTMLInputElement[]) => {
    for (const input of inputs) {
      input.className = "";
      input.onclick = (event) => {
        event.preventDefault();
        input.className = "opened";
      };
    }
  });
  await page.getByRole("button", { name: "Files" }).click();
  await page.getByRole("button", { name: item }).click();
  await page.setInputFiles("input.opened", { name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

/** Playwright is not told of Firefox's downloads, so there this script notes what a clicked link holds. */
const NOTE_DOWNLOADS = `{
  const [blobs, create] = [new Map(), URL.createObjectURL];
  URL.createObjectURL = (blob) => {
    const address = create(blob);
    blobs.set(address, blob);
    return address;
  };
  addEventListener("click", async (event) => {
    const link = event.target.closest("a[download]");
    if (!link) return;
    event.preventDefault();
    window.downloaded = { name: link.download, text: await blobs.get(link.href).text() };
  });
}`;

export async function download(page: Page, selector: string): Promise<{ name: string; text: string }> {
  if (IS_FIREFOX) {
    await page.evaluate("window.downloaded = null");
    await page.click(selector);
    await page.waitForFunction(() => Reflect.get(window, "downloaded"));
    return page.evaluate("downloaded");
  }
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

/** Waits until the first element that matches has exactly this text. */
export async function waitForText(page: Page, selector: string, text: string): Promise<void> {
  await page.waitForFunction(({ selector, text }) => document.querySelector(selector)?.textContent === text, {
    selector,
    text,
  });
}

/** Returns all that the browser keeps for the page. `replacement` then takes the session's place. */
export function stored(page: Page, replacement?: string): Promise<string> {
  return page.evaluate(async (replacement) => {
    const opening = indexedDB.open("primeplay:/primeplay/");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const table = opening.result.transaction("pieces", "readwrite").objectStore("pieces");
    opening.result.close();
    const reading = table.getAll();
    if (replacement) {
      table.clear();
      table.add(new TextEncoder().encode(replacement));
    }
    await new Promise((resolve) => table.transaction.addEventListener("complete", resolve));
    return (await new Blob(reading.result).text()) + JSON.stringify(Object.entries(localStorage).sort());
  }, replacement);
}
