// Drives the built page in Chromium, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";

/** The one in $CHROMIUM, or else on the PATH. */
export function launch(...flags: string[]): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("no chromium on the PATH: install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", ...flags] });
}

/** Waits until the page has started, and has no work left. */
export async function idle(page: Page): Promise<void> {
  await page.waitForSelector("body:not([inert]) #transcript[aria-busy=false]", { state: "attached" });
}

export async function submit(page: Page, text: string): Promise<void> {
  await page.fill("#statement", text);
  await page.press("#statement", "Enter");
}

/** What the latest statement gave, once the page is idle. */
export async function lastOutput(page: Page): Promise<string> {
  await idle(page);
  return (await page.locator(".entry:last-child > :not(.statement)").allTextContents()).join("").trimEnd();
}

export async function run(page: Page, text: string): Promise<string> {
  await submit(page, text);
  return lastOutput(page);
}
