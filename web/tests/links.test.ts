import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import {
  idle,
  lastOutput,
  openTab,
  pick,
  press,
  reload,
  run,
  runScript,
  statements,
  stored,
  url,
  visit,
} from "./support.ts";

async function copyLink(page: Page): Promise<string> {
  await press(page, "Copy link");
  return page.inputValue("#link");
}

function outputs(page: Page): Promise<string[]> {
  return page.locator(".output").allTextContents();
}

visit("a link shows its script, repeats its dice, and leaves the visitor's session alone", async (page) => {
  const script = "# 50% é & more +\nx\nreset\nx = 2";
  const dice = "play cannon";
  await run(page, "x = 1");
  await runScript(page, dice);
  await page.fill("#editor textarea", `${dice}\n${script}`);
  await press(page, "Copy link");
  const [link, seed] = [await page.inputValue("#link"), await page.inputValue("#seed")];
  const target = (await run(page, `seed ${seed}; ${dice}`)).match(/The target is .*/)?.[0];
  const before = await stored(page);

  const visitor = await openTab(page.context(), link);
  assert.equal(await visitor.inputValue("#editor textarea"), `${dice}\n${script}`);
  assert.deepEqual(await statements(visitor), []);
  await press(visitor, "Run script");
  await press(visitor, "Run script");
  const outputs = (await visitor.locator(".output").allTextContents()).map((text) => text.trim());
  assert.equal(outputs[0], target);
  assert.match(outputs[1] ?? "", /error: .*`x`/);
  assert.deepEqual(outputs.slice(2), outputs.slice(0, 2));
  assert.equal(await run(visitor, "x"), "2");
  await runScript(visitor, "x = 3");
  assert.equal(await stored(page), before);

  await visitor.click("text=Back to my session");
  await visitor.waitForURL(url);
  await idle(visitor);
  assert.equal(await run(visitor, "x"), "1");
  await Promise.all([visitor.waitForEvent("load"), visitor.goto(link)]);
  await visitor.waitForSelector("#visiting");
});

visit("a visitor gets the dice that the author saw, with the seed left to the page", async (page) => {
  await runScript(page, "simulate 200 optimal vs hold 20\nplay pig\nreset\nplay cannon");
  const [seen, seed] = [await outputs(page), await page.inputValue("#seed")];
  assert.equal(seen.length, 3);
  await reload(page);
  await press(page, "Script");
  assert.equal(await page.inputValue("#seed"), seed);
  const visitor = await openTab(page.context(), await copyLink(page));
  await press(visitor, "Run script");
  assert.deepEqual(await outputs(visitor), seen);
  await page.selectOption("#script-choice", "pig");
  assert.equal(await page.inputValue("#seed"), "");
});

visit("a script that uses no dice leaves the session's dice alone", async (page) => {
  await run(page, "dice [3, 6]");
  await runScript(page, "x = 1");
  assert.match(await run(page, "play pig; roll"), /You roll 6. Turn total 9/);
});

visit("the seed's box takes any number that `seed` does, and no other", async (page) => {
  await press(page, "Script");
  for (const [typed, seed] of [
    ["007", "7"],
    [" 18446744073709551615 ", "18446744073709551615"],
  ] as const) {
    await page.fill("#seed", typed);
    await runScript(page, "play cannon");
    const target = (await lastOutput(page)).match(/The target is \S+/)?.[0];
    assert(target && (await run(page, `seed ${seed}; play cannon`)).includes(target));
  }
  const count = (await statements(page)).length;
  for (const typed of ["18446744073709551616", "-1", "1.5", "x"]) {
    await page.fill("#seed", typed);
    await press(page, "Copy link");
    await press(page, "Run script");
    assert(await page.isHidden("#link"));
  }
  assert.equal((await statements(page)).length, count);
});

visit("Copy link tells the author what fails for a visitor", async (page) => {
  await run(page, "limit = 10; n = 1; play pig");
  await pick(page, "Add a data file", "nums.txt", "1\n");
  await runScript(page, 'sum [n for n in 1..3]\nsum primes <= limit\nroll\nread("nums.txt")');
  await copyLink(page);
  await page.waitForSelector("#link-status :text('Line 4 fails')");
  const status = await page.innerText("#link-status");
  assert.match(status, /Line 2 fails: unknown name `limit`.*Line 3 fails/s);
  assert.doesNotMatch(status, /Line 1/);
  await page.fill("#editor textarea", "limit = 20\nsum primes <= limit");
  await copyLink(page);
  await page.waitForSelector("#link-status :text('It runs for a visitor')");
  assert.equal(await run(page, "limit"), "10");
});

visit("a link that is cut short is refused", async (page) => {
  await press(page, "Script");
  await page.fill("#editor textarea", "sum primes <= 2000000 # é");
  await page.fill("#seed", "42");
  const link = await copyLink(page);
  for (const end of [
    link.length - 1,
    link.indexOf("&seed"),
    link.indexOf("%A9") + 2,
    link.indexOf("000+"),
    link.indexOf("&script"),
  ]) {
    const visitor = await openTab(page.context(), link.slice(0, end));
    assert.match(await visitor.innerText("#link-problem"), /was cut short/);
    assert.equal(await visitor.inputValue("#editor textarea"), "");
    await visitor.close();
  }
});

visit("a link from release 1.0 runs as it did", async (page) => {
  const visitor = await openTab(page.context(), `${url}#script=play+cannon%0A6+*+7&seed=42`);
  assert.equal(await visitor.textContent("#link-problem"), "");
  await press(visitor, "Run script");
  assert.deepEqual(await statements(visitor), ["seed 42", "play cannon", "6 * 7"]);
  assert.match((await outputs(visitor)).join(""), /^The target is 914.07 m away.*\n42\n$/s);

  const seedless = await openTab(page.context(), `${url}#script=6+*+7`);
  assert.match(await seedless.innerText("#link-problem"), /may have been cut short/);
  await press(seedless, "Run script");
  assert.equal(await lastOutput(seedless), "42");
});
