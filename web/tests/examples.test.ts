import assert from "node:assert/strict";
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
