import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import type { BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { idle, launch } from "../tools/browser.ts";
import { serve } from "../tools/server.ts";

export { idle, lastOutput, run, submit } from "../tools/browser.ts";

export const PHONE = { viewport: { width: 360, height: 680 }, isMobile: true, hasTouch: true };

const browser = await launch();
const { server, url } = await serve(0);

export { url };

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

/** A test with a new visitor. It also fails on any uncaught error, and any request to another place. */
export function visit(
  name: string,
  body: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
  using = browser,
): void {
  test(name, async () => {
    const context = await using.newContext(options);
    context.setDefaultTimeout(60_000);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (it) => it.url().startsWith(url) || it.url().startsWith("blob:") || faults.push(it.url()),
    );
    try {
      await body(await openTab(context));
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

export async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
  await idle(page);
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
  await press(page, "Files");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: item }).click(),
  ]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

export async function download(page: Page, selector: string): Promise<{ name: string; text: string }> {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}
