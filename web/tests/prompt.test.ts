import assert from "node:assert/strict";
import { download, idle, lastOutput, press, reload, run, runScript, statements, visit } from "./support.ts";

visit("Tab completes words and the user's names, and steps through several", async (page) => {
  await run(page, "zebra = 1; zoom(n) = n");
  const completed = async (text: string, tabs = 1) => {
    await page.fill("#statement", text);
    for (let tab = 0; tab < tabs; tab++) await page.keyboard.press("Tab");
    return page.inputValue("#statement");
  };
  assert.equal(await completed("toti"), "totient(");
  assert.equal(await completed("π + zeb"), "π + zebra");
  assert.equal(await completed("1 + z", 2), "1 + zoom(");
  assert.equal(await completed("play ca"), "play cannon");
  await page.fill("#statement", "play p");
  await page.click(".suggestions >> text=pig");
  assert.equal(await page.inputValue("#statement"), "play pig");
  await page.fill("#statement", "fire ");
  assert.match(await page.innerText("#prompt .suggestions"), /ANGLE POWDER/);
});

visit("what is typed is highlighted, and an error has its caret", async (page) => {
  await page.fill("#statement", "sum x 12 # why");
  const pieces = await page.$$eval("#prompt pre span", (all) =>
    all.map((it) => [it.className, it.textContent]),
  );
  assert.deepEqual(pieces, [
    ["word", "sum"],
    ["number", "12"],
    ["quiet", "# why"],
  ]);
  assert.match(await run(page, "1 + nonesuch"), /^error: .*\n1 \| 1 \+ nonesuch\n {2}\| {5}\^{8}/s);
});

visit("an open bracket goes on to the next line, and the history outlives a reload", async (page) => {
  await page.keyboard.type("sum [1,\n2]\n");
  assert.equal(await lastOutput(page), "3");
  await run(page, "2^10");
  await reload(page);
  const after = async (key: string) => {
    await page.keyboard.press(key);
    return page.inputValue("#statement");
  };
  assert.equal(await after("ArrowUp"), "2^10");
  assert.equal(await after("ArrowUp"), "sum [1,\n2]");
  assert.equal(await after("ArrowDown"), "2^10");
  assert.equal(await after("ArrowDown"), "");
  await page.keyboard.type("su");
  assert.equal(await after("ArrowUp"), "sum [1,\n2]");
});

visit("fire asks its questions at the prompt", async (page) => {
  await run(page, "play cannon at 500; fire");
  assert.equal(await page.innerText("#prompt-label"), "Angle in degrees?");
  await run(page, "45");
  assert.match(await run(page, "2.3345"), /Hit in 1 shot/);
});

visit("Escape and Ctrl-C end the questions of fire", async (page) => {
  for (const key of ["Escape", "Control+c"]) {
    await run(page, "x = 1; play cannon at 500; fire");
    await page.keyboard.press(key);
    assert.equal(await run(page, "44 + x"), "45");
  }
});

visit("a plot is a picture that can be downloaded", async (page) => {
  await run(page, 'plot primes <= 100 into "slide.svg"');
  await page
    .getByRole("img", { name: "Plot: primes <= 100" })
    .evaluate((it: HTMLImageElement) => it.decode());
  const { name, text } = await download(page, "figure a");
  assert.equal(name, "slide.svg");
  assert.match(text, /^<svg .*<title>primes &lt;= 100<\/title>/s);
  assert.equal(await lastOutput(page), "Download slide.svg");
  await run(page, "plot primes <= 50");
  assert.equal((await download(page, ".entry:last-child a")).name, "primes-50.svg");
});

visit("whatever a script prints stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  await runScript(
    page,
    `print "${markup}"\nplot [["${markup}", "y"], [1, 2], [2, 3]]\nsave "${markup}"\n${markup}`,
  );
  assert.equal(await page.locator(".output").first().textContent(), `${markup}\n`);
  assert.equal(await page.locator("figure").count(), 1);
  assert.equal(await page.locator("main b, main img:not([src^='blob:'])").count(), 0);
  assert.doesNotMatch((await download(page, "figure a")).text, /<img|<b>/);
  await runScript(page, 'print "\u001b[31mred"');
  assert.equal(await page.locator(".entry:last-child .output span").count(), 0);
});

visit(
  "a draft outlives another example and a reload, and can be saved, reverted and brought back",
  async (page) => {
    await runScript(page, "6 * 7");
    await page.selectOption("#script-choice", "pig");
    const original = await page.inputValue("#editor textarea");
    await page.fill("#editor textarea", "changed");
    await reload(page);
    await press(page, "Script");
    assert.equal(await page.inputValue("#editor textarea"), "changed");
    await press(page, "Revert");
    assert.equal(await page.inputValue("#editor textarea"), original);
    await reload(page);
    await press(page, "Script");
    await press(page, "Undo revert");
    assert.equal(await page.inputValue("#editor textarea"), "changed");
    await page.selectOption("#script-choice", "My script");
    await press(page, "Files");
    assert.deepEqual(await download(page, "#save-script"), { name: "script.play", text: "6 * 7" });
  },
);

visit("the keyboard alone reaches the editor and the games, and no field traps it", async (page) => {
  const reach = async (selector: string, key = "Tab") => {
    for (let presses = 0; presses < 40; presses++) {
      if (await page.locator(`${selector}:focus`).count()) return;
      await page.keyboard.press(key);
    }
    assert.fail(`${key} does not reach ${selector}`);
  };
  await reach("[aria-controls=editor]", "Shift+Tab");
  await page.keyboard.press("Enter");
  await reach("#editor textarea");
  await page.keyboard.type("play primes to 3");
  await page.keyboard.press("Control+Enter");
  await idle(page);
  await page.keyboard.type("\np");
  await page.keyboard.press("Escape");
  await reach("#statement");
  await reach("[aria-controls=games]", "Shift+Tab");
  await page.keyboard.press("Enter");
  await reach(".board button");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.deepEqual(await statements(page), ["play primes to 3", "take 2"]);
  await reach("#again");
});

visit("every control and picture has a name for a screen reader", async (page) => {
  const assertNamed = async () => {
    const tree = await page.locator("body").ariaSnapshot();
    assert.match(tree, /- log "Transcript"/);
    assert.doesNotMatch(tree, /- (button|textbox|slider|spinbutton|combobox|img|link)(:| \[|$)/m);
  };
  for (const statement of ["plot primes <= 50", "play pig", "play cannon", "play primes"]) {
    await run(page, statement);
    await assertNamed();
  }
  await press(page, "Script");
  await press(page, "Files");
  await assertNamed();
});

visit("Tab inside a word completes the whole word", async (page) => {
  for (const [text, cursor, completed] of [
    ["count primes", 3, "count primes"],
    ["1 + totie", 6, "1 + totient("],
    ["totient(9)", 4, "totient(9)"],
  ] as const) {
    await page.fill("#statement", text);
    await page.$eval("#statement", (it: HTMLTextAreaElement, at) => it.setSelectionRange(at, at), cursor);
    await page.keyboard.press("Tab");
    assert.equal(await page.inputValue("#statement"), completed);
  }
});

visit("Ctrl-L and the menu clear the transcript, and keep the session", async (page) => {
  assert.match(await run(page, "x = 5; clear"), /Ctrl-L/);
  await page.keyboard.press("Control+l");
  assert.deepEqual(await statements(page), []);
  assert.equal(await run(page, "x"), "5");
  await press(page, "Files");
  await page.getByRole("button", { name: "Clear the transcript" }).click();
  assert.deepEqual(await statements(page), []);
});

visit("typing after a click or a selection in the transcript goes to the prompt", async (page) => {
  await run(page, "12345");
  await page.click(".output");
  await page.keyboard.type("6 * ");
  const { x, y } = (await page.locator(".output").boundingBox()) ?? assert.fail();
  await page.mouse.move(x + 1, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 200, y + 10, { steps: 3 });
  await page.mouse.up();
  assert.match(await page.evaluate(() => String(getSelection())), /^12345/);
  await page.keyboard.type("7\n");
  assert.equal(await lastOutput(page), "42");
});

visit("the Enter that ends a composition in Safari does not run the line", async (page) => {
  await page.fill("#statement", "1 + 1");
  const enter = (keyCode: number) =>
    page.$eval(
      "#statement",
      (it, keyCode) =>
        it.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode, bubbles: true })),
      keyCode,
    );
  await enter(229);
  assert.deepEqual(await statements(page), []);
  await enter(13);
  assert.deepEqual(await statements(page), ["1 + 1"]);
});
