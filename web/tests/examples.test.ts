import assert from "node:assert/strict";
import { strFromU8, unzipSync } from "fflate";
import type { Page } from "playwright-core";
import { examples } from "../tools/paths.ts";
import { idle, press, run, statements, url, visit } from "./support.ts";

const transcripts = examples(".out");
assert.deepEqual(Object.keys(transcripts), Object.keys(examples(".play")));

visit("every example gives the program's text", async (page) => {
  await press(page, "Script");
  for (const [name, expected] of Object.entries(transcripts)) {
    await page.selectOption("#script-choice", name);
    await press(page, "Run script");
    const text = (await page.locator("#transcript pre").allTextContents()).join("");
    // An error names where its statement came from.
    assert.equal(text, expected.replaceAll(/^<stdin>:/gm, "script:"));
    await run(page, "reset");
    await page.keyboard.press("Control+l");
  }
});

/** Presses Handout, and returns the text of each file in the archive that it offers. */
async function handout(page: Page, name: string): Promise<Record<string, string>> {
  // The page's policy forbids fetching a blob, so the archive is noted as its address is made.
  await page.evaluate(`{
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => create(blob.type === "application/zip" ? (window.archive = blob) : blob);
    addEventListener("click", (event) => {
      if (!event.target.download) return;
      event.preventDefault();
      window.offered = event.target.download;
    });
  }`);
  await press(page, "Handout");
  assert.equal(await page.evaluate("offered"), name);
  const bytes = await page.evaluate<number[]>("archive.arrayBuffer().then((it) => [...new Uint8Array(it)])");
  const files = Object.entries(unzipSync(Uint8Array.from(bytes)));
  return Object.fromEntries(files.map(([path, content]) => [path, strFromU8(content)]));
}

visit("a handout is a download with its pictures, and leaves the session alone", async (page) => {
  await run(page, "heading = 7");
  await press(page, "Script");
  await page.selectOption("#script-choice", "lesson_last_digits");
  const name = "lesson_last_digits";
  const files = await handout(page, `${name}.zip`);
  assert.deepEqual(Object.keys(files), [`${name}.md`, `${name}-1.svg`, `${name}-2.svg`]);
  assert.match(
    files[`${name}.md`] ?? "",
    /^## The last digits.*\t19617\n.*\]\(lesson_last_digits-2.svg\)\n$/s,
  );
  assert.match(files[`${name}-2.svg`] ?? "", /^<svg .*<title>The primes up to a million/s);
  assert.equal(await run(page, "heading"), "7");
});

visit("a handout names the lines that fail, and has a limit on its size", async (page) => {
  await press(page, "Script");
  await page.fill("#editor textarea", '# <b>\nplot [1] into "../p.svg"');
  const files = await handout(page, "handout.zip");
  assert.deepEqual(Object.keys(files), ["handout.md"]);
  assert.match(files["handout.md"] ?? "", /^&lt;b>.*outside the handout's folder/s);
  assert.match(await page.innerText("#transcript"), /an error at line 2/);
  await page.fill("#editor textarea", "primes");
  await press(page, "Handout");
  assert.match(await page.innerText("#transcript"), /at most 10 MB/);
});

visit("everything on the first screen runs", async (page) => {
  const buttons = page.locator("#welcome button");
  for (const button of await buttons.all()) {
    await button.click();
    await idle(page);
  }
  assert.deepEqual(await statements(page), await buttons.allTextContents());
  assert.doesNotMatch(await page.innerText("#transcript"), /error/);
  assert.match(await page.innerText("#transcript"), /> sum primes <= 2000000\s+142913828922.* for n in /s);
});

visit("the first screen links the manual, whose own links all lead somewhere", async (page) => {
  const start = await page
    .getByRole("link", { name: "the manual" })
    .evaluate((it: HTMLAnchorElement) => it.href);
  await page.goto(start);
  await page.getByRole("link", { name: "Tour", exact: true }).click();
  await page.waitForURL(`${url}manual/docs/tour.html`);
  const addresses = new Set([start]);
  for (const address of addresses) {
    const response = await fetch(address);
    assert(response.ok, address);
    for (const [, href = ""] of (await response.text()).matchAll(/<(?:a href|img src)="([^"#]+)/g)) {
      const target = new URL(href, address).href;
      if (target.startsWith(url)) addresses.add(target);
    }
  }
  assert(addresses.has(`${url}manual/docs/web.html`));
});

visit("the manual carries the third-party notices", async (page) => {
  await page.goto(`${url}manual/`);
  await page.locator("nav").getByRole("link", { name: "Third-party notices" }).click();
  await page.waitForURL(/NOTICES/);
  assert.match(await page.innerText("main"), /dashu-int .*Permission is hereby granted/s);
});

visit("numbers past 32 bits are right", async (page) => {
  const answers = {
    "count primes <= 1e13": "346065536839",
    "sum primes <= 1e11": "201467077743744681014",
    "nth prime 1e10": "252097800623",
    "prev prime 2^64": "18446744073709551557",
    "sum [totient(n) for n in 1..1e10]": "30396355092886216366",
    "factor 2^128 + 1": "59649589127497217 * 5704689200685129054721",
    "sum digits(factorial(1000))": "10539",
  };
  for (const [statement, answer] of Object.entries(answers)) assert.equal(await run(page, statement), answer);
});
