import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { ROOT } from "../tools/paths.ts";
import {
  download,
  idle,
  lastOutput,
  openTab,
  pick,
  press,
  reload,
  run,
  runScript,
  statements,
  submit,
  url,
  visit,
} from "./support.ts";

const PROGRAM = process.env.PRIMEPLAY ?? join(ROOT, "target/debug/primeplay");

/** Everything that the browser keeps for the page. `replacement` then takes the session's place. */
function stored(page: Page, replacement?: string): Promise<string> {
  return page.evaluate(async (replacement) => {
    const opening = indexedDB.open("primeplay");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const table = opening.result.transaction("pieces", "readwrite").objectStore("pieces");
    const reading = table.getAll();
    if (replacement) {
      table.clear();
      table.add(new TextEncoder().encode(replacement));
    }
    await new Promise((resolve) => table.transaction.addEventListener("complete", resolve));
    return (await new Blob(reading.result).text()) + JSON.stringify(Object.entries(localStorage).sort());
  }, replacement);
}

visit("the session survives a reload, with its game", async (page) => {
  await run(page, "x = 2^70; f(n) = n + x; dice [3, 6]; play pig");
  await reload(page);
  assert.equal(await run(page, "f(1)"), "1180591620717411303425");
  await press(page, "Roll");
  assert.equal(await lastOutput(page), "You roll 6. Turn total 9.");
  await run(page, "reset");
  await reload(page);
  assert.match(await run(page, "x"), /^error/);
});

visit("two tabs share one session, even while one is busy", async (first) => {
  const second = await openTab(first.context());
  await run(first, "a = 1");
  assert.equal(await run(second, "b = a + 1; b"), "2");
  // The first tab then compacts its journal, which must not drop what the second has added.
  await submit(first, "c = count primes <= 1e16; long = [n^2 for n in 1..30000]");
  await first.waitForSelector("#working");
  await run(second, "d = 4");
  await idle(first);
  await reload(second);
  for (const page of [first, second]) {
    assert.equal(await run(page, "print a, b, c, d, count long"), "1 2 279238341033925 4 30000");
  }
});

visit("a draft that one tab writes reaches the other", async (first) => {
  const second = await openTab(first.context());
  await runScript(first, "6 * 7");
  await second.waitForFunction(
    () => document.querySelector<HTMLTextAreaElement>("#editor textarea")?.value === "6 * 7",
  );
});

visit("the stored journal is compacted", async (page) => {
  await runScript(page, "x = [n^2 for n in 1..3000]\n".repeat(50));
  assert((await stored(page)).length < 200_000);
  await reload(page);
  assert.equal(await run(page, "last x"), "9000000");
});

visit("a session moves to the program and back as a file", async (page) => {
  await run(page, "x = 2^70; dice [3, 6, 5]; play pig");
  await press(page, "Files");
  const directory = mkdtempSync(join(tmpdir(), "primeplay-"));
  try {
    const path = join(directory, "session.json");
    writeFileSync(path, (await download(page, "#save-session")).text);
    const output = execFileSync(PROGRAM, ["--session", path, "-e", "y = x + 1; r"], { encoding: "utf8" });
    assert.equal(output, "You roll 6. Turn total 9.\n");
    await pick(page, "Open a session", "back.json", readFileSync(path, "utf8"));
  } finally {
    rmSync(directory, { recursive: true });
  }
  await idle(page);
  await reload(page);
  assert.equal(await run(page, "y"), "1180591620717411303425");
  assert.equal(await run(page, "r"), "You roll 5. Turn total 14.");
  await pick(page, "Open a session", "notes.txt", "notes");
  assert.match(await lastOutput(page), /is not a primeplay session/);
  assert.equal(await run(page, "y - x"), "1");
});

visit("a stored session that cannot be opened is left alone until a reset", async (page) => {
  const newer = '{"format":"primeplay session","version":99}';
  await stored(page, newer);
  await reload(page);
  assert.match(await lastOutput(page), /from a newer primeplay/);
  assert.equal((await download(page, ".download")).text, newer);
  assert.equal(await run(page, "x = 1; x"), "1");
  assert((await stored(page)).startsWith(`${newer}[`));
  await run(page, "reset; x = 2");
  await reload(page);
  assert.equal(await run(page, "x"), "2");
});

visit("read works on a file that the user picks", async (page) => {
  assert.match(await run(page, 'read("class.csv")'), /has not been given to this page/);
  await pick(page, "Add a data file", "class.csv", "name,score\nAda,7\nBo,35\n");
  assert.equal(await page.inputValue("#statement"), 'read("class.csv")');
  assert.equal(await run(page, 'sum read("class.csv", "score")'), "42");
  await pick(page, "Add a data file", 'the "long" one', "1234567\n".repeat(400_000));
  assert.equal(await run(page, `sum ${await page.inputValue("#statement")}`), String(1234567 * 400_000));
  await page.fill("#statement", "max ");
  await pick(page, "Add a data file", "more.txt", "1\n");
  assert.equal(await page.inputValue("#statement"), "max ");
  assert.match(await run(page, 'read("-")'), /this page has no stdin/);
});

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
