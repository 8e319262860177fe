// Drives the built page in a browser, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, firefox, type Page } from "playwright-core";

export const IS_FIREFOX = process.env.PRIMEPLAY_BROWSER === "firefox";

/** Returns the path in the environment variable, or else finds one of the names on the PATH. */
function locate(variable: string, ...names: string[]): string {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => directories.map((directory) => join(directory, name)));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`no ${names[0]} on the PATH: install it, or set ${variable}`);
  return path;
}

export function launch(...chromiumFlags: string[]): Promise<Browser> {
  // This channel drives an ordinary Firefox, through WebDriver BiDi.
  return IS_FIREFOX
    ? firefox.launch({ channel: "moz-firefox", executablePath: locate("FIREFOX", "firefox-esr", "firefox") })
    : chromium.launch({
        // The headless shell has no windows of its own to draw, so it opens a page much sooner.
        executablePath: locate("CHROMIUM", "chromium-headless-shell", "chromium"),
        args: ["--disable-gpu", ...chromiumFlags],
      });
}

/** Waits until the page has started, and has no work left. */
export async function idle(page: Page): Promise<void> {
  await page.waitForSelector("body:not([inert]) #transcript[aria-busy=false]", { state: "attached" });
}

export async function submit(page: Page, text: string): Promise<void> {
  await page.fill("#statement", text);
  await page.press("#statement", "Enter");
}

/** Returns what the latest statement gave, once the page is idle. */
export async function lastOutput(page: Page): Promise<string> {
  await idle(page);
  return (await page.locator(".entry:last-child > :not(.statement)").allTextContents()).join("").trimEnd();
}

export async function run(page: Page, text: string): Promise<string> {
  await submit(page, text);
  return lastOutput(page);
}
