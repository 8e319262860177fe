import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../tools/paths.ts";
import { download, idle, lastOutput, pick, press, reload, run, runScript, stored, visit } from "./support.ts";

const PROGRAM = process.env.PRIMEPLAY ?? join(ROOT, "target/debug/primeplay");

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
  await press(page, "Files");
  await page.waitForSelector("#backups :text('could not be opened')");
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

visit("a second picked file takes the first one's place at the prompt", async (page) => {
  await pick(page, "Add a data file", "first.txt", "1\n");
  await pick(page, "Add a data file", "second.txt", "2\n");
  assert.equal(await page.inputValue("#statement"), 'read("second.txt")');
});

visit("save and plot replace only files of their own kind", async (page) => {
  await pick(page, "Add a data file", "nums.txt", "1 2 3\n");
  assert.match(await run(page, 'save "nums.txt"'), /is not a primeplay session, so it is not replaced/);
  assert.equal(await run(page, 'sum read("nums.txt")'), "6");
  assert.equal(await run(page, 'save "s.json"; x = 5; save "s.json"; x = 6; load "s.json"; x'), "5");

  await pick(page, "Add a data file", "art.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>');
  assert.match(await run(page, 'plot [1, 2] into "art.svg"'), /is not a picture that primeplay drew/);
  await run(page, "plot [1, 2]");
  await pick(page, "Add a data file", "ours.svg", (await download(page, "figure a")).text);
  assert.equal(await run(page, 'plot [3, 4] into "ours.svg"'), "Download ours.svg");
});

visit("a session that reset, load or a picked file replaces can be brought back", async (page) => {
  await run(page, 'y = 0; save "other.json"');
  const other = (await download(page, ".download")).text;
  const replacements = [
    () => run(page, "reset"),
    () => run(page, 'load "other.json"'),
    () => pick(page, "Open a session", "picked.json", other),
  ];
  for (const [index, replace] of replacements.entries()) {
    await run(page, `x = ${index}`);
    await replace();
    await page.locator(".entry:last-child").getByRole("button", { name: "Bring it back" }).click();
    assert.equal(await run(page, "x"), String(index));
  }
});

visit("backups outlive a reload and further resets, and the last ten are kept", async (page) => {
  await run(page, "precious = 7; reset; reset; other = 1; reset");
  await reload(page);
  await press(page, "Files");
  await page.getByRole("button", { name: /Bring back.*precious/ }).click();
  assert.equal(await run(page, "precious"), "7");
  await run(page, Array.from({ length: 12 }, (_, index) => `v${index} = 1; reset`).join("; "));
  await press(page, "Files");
  await page.waitForSelector("#backups :text('v11')");
  assert.equal(await page.locator("#backups button").count(), 10);
});
