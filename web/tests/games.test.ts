import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import {
  fillNumber,
  IS_FIREFOX,
  idle,
  lastOutput,
  PHONE,
  press,
  reload,
  run,
  statements,
  visit,
} from "./support.ts";

async function assertFits(page: Page): Promise<void> {
  const wide = await page.$$eval(
    "html, #side, #scroller",
    (all) => all.filter((it) => it.scrollWidth > it.clientWidth).length,
  );
  assert.equal(wide, 0);
  const [prompt, screen] = [await page.locator("#statement").boundingBox(), page.viewportSize()];
  assert(prompt && screen && prompt.y + prompt.height <= screen.height);
}

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  visit(
    `Pig is played by its buttons on a ${device}`,
    async (page) => {
      await run(page, "dice [3, 6, 4, 1, 5]; play pig to 12");
      await press(page, "Roll");
      await press(page, "Hold 9");
      const dice = await page.$$eval(".die", (all) => all.map((die) => die.ariaLabel));
      assert.deepEqual(dice, ["5", "4", "1"]);
      await assertFits(page);
      await press(page, "Hold 5");
      assert.equal(await page.innerText("#pig-state"), "You won.");
      assert.equal(await page.locator("#again:focus").count(), 1);
      await press(page, "Play again");
      assert.deepEqual((await statements(page)).slice(2), [
        "roll",
        "hold",
        "hold",
        "play pig to 12 vs hold 20",
      ]);
    },
    options,
  );

  visit(
    `the cannon is aimed and fired by its controls on a ${device}`,
    async (page) => {
      await run(page, "play cannon at 500");
      await page.getByRole("slider", { name: "Angle" }).fill("30");
      await press(page, "Fire");
      assert.equal(await lastOutput(page), "The ball lands at 317.81 m: 182.19 m short.");
      // Playwright cannot tap in Firefox.
      await ("hasTouch" in options && !IS_FIREFOX ? page.tap("#field") : page.click("#field"));
      await press(page, "Fire");
      assert.match((await statements(page))[2] ?? "", /^fire 2\d 4\.\d+$/);
      await assertFits(page);
      await fillNumber(page, "#angle-box", "45");
      await fillNumber(page, "#powder-box", "2.3325");
      await press(page, "A little more powder");
      await press(page, "Fire");
      assert.equal((await statements(page))[3], "fire 45 2.3345");
      assert.match(await page.innerText("#cannon-state"), /Hit with shot 3/);
      assert.equal(await page.locator(".arc").count(), 3);
    },
    options,
  );

  visit(
    `the prime game is played on its board on a ${device}`,
    async (page) => {
      await run(page, "play primes to 10");
      await press(page, "Take 9");
      assert.match(await lastOutput(page), /9 is not prime/);
      await press(page, "Take 3");
      assert.deepEqual(await page.locator(".board .maria").allTextContents(), ["3", "6", "9"]);
      assert.deepEqual(await page.locator(".board .ben").allTextContents(), ["2", "4", "8", "10"]);
      await press(page, "Take 7");
      assert.equal(await page.innerText("#primes-state"), "Ben won.");
      assert.deepEqual((await statements(page)).slice(1), ["take 9", "take 3", "take 7"]);
      await run(page, "play primes to 200");
      await assertFits(page);
    },
    options,
  );
}

visit("the dice differ from one new session to the next", async (page) => {
  const targets = new Set<string>();
  for (let round = 0; round < 3; round++) {
    targets.add(await run(page, "play cannon"));
    await run(page, "reset");
  }
  assert(targets.size > 1);
});

// Playwright cannot change Firefox's colour scheme.
if (!IS_FIREFOX) {
  visit("the colours follow the system's light or dark", async (page) => {
    const background = () => page.$eval("body", (body) => getComputedStyle(body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
  });
}

visit("another game keeps the opponent, the goal, the size and the conditions", async (page) => {
  for (const start of [
    "play pig to 50 vs human",
    "play pig to 100 vs optimal",
    "play pig to 100 vs hold when turn >= 9 or me > 90",
    "play primes to 17",
    "play primes to 17 second",
    "play cannon",
    "play cannon air",
    "play cannon air wall 40.5 at 200",
    "play cannon gravity 1.625 wind -15",
  ]) {
    await run(page, `${start}; stop`);
    await press(page, "Play again");
    assert.equal((await statements(page)).at(-1), start);
    assert.doesNotMatch(await lastOutput(page), /error/);
  }
});

visit("a game's button leads back to the game in play, and drops nothing", async (page) => {
  await run(page, "dice [3, 6, 2]; play pig; roll; play cannon");
  await press(page, "Pig");
  // Give up would go to the cannon until Pig has been moved in.
  assert(await page.getByRole("button", { name: "Give up" }).isHidden());
  await press(page, "Roll");
  assert.equal(await lastOutput(page), "You roll 2. Turn total 11.");
  assert(await page.getByRole("button", { name: "Give up" }).isVisible());
  await reload(page);
  await press(page, "play cannon");
  assert(await page.isVisible("#field"));
  await press(page, "play pig");
  assert.equal(await page.innerText("#hold"), "Hold 11");
  assert.deepEqual(await statements(page), []);
});

for (const [setup, button, sent] of [
  ["dice [3, 1, 5]; play pig", "Hold 3", "hold"],
  ["dice [6]; play pig to 5", "Hold 6", "hold"],
  ["play cannon at 500; fire 45 2", "Fire", "fire 45 2.3345"],
] as const) {
  visit(`a double tap on ${button} counts once`, async (page) => {
    await page.clock.install({ time: 0 });
    await reload(page);
    await run(page, setup);
    if (button === "Fire") await fillNumber(page, "#powder-box", "2.3345");
    const control = page.getByRole("button", { name: button });
    await control.hover();
    const { x, y, width, height } = (await control.boundingBox()) ?? assert.fail();
    // With the clock stopped, the second tap is soon after the first however slow the machine is.
    await page.clock.pauseAt(1e7);
    const before = (await statements(page)).length;
    for (let tap = 0; tap < 2; tap++) {
      await page.mouse.click(x + width / 2, y + height / 2);
      await idle(page);
    }
    assert.deepEqual((await statements(page)).slice(before), [sent]);
  });
}

visit("Pig's panel drops its dice when another session is opened", async (page) => {
  await run(page, 'dice [3, 6]; play pig; save "early.json"; roll');
  assert.equal(await page.locator(".die").count(), 2);
  await run(page, 'load "early.json"');
  assert.equal(await page.locator(".die").count(), 0);
  assert.equal(await page.innerText("#hold"), "Hold 3");
});

visit("the 1 of a bust stays in view until the next move", async (page) => {
  const dice = () => page.$$eval(".lane:first-child .die", (all) => all.map((die) => die.ariaLabel));
  await run(page, "dice [3, 1, 1, 5, 2]; play pig");
  await press(page, "Roll");
  assert.deepEqual(await dice(), ["1", "5"]);
  assert.match(await page.innerText(".lost"), /Turn lost/);
  await press(page, "Roll");
  assert.deepEqual(await dice(), ["5", "2"]);
});

visit("y, n and a bare Enter are answered with Pig's moves", async (page) => {
  await run(page, "dice [3]; play pig");
  for (const [earlier, text] of ["y", "n", ""].entries()) {
    await page.fill("#statement", text);
    await page.press("#statement", "Enter");
    await page.getByText("to roll again and risk").nth(earlier).waitFor();
  }
  assert.doesNotMatch(await page.innerText("#scroller"), /error/);
});

visit("the cannon's panel offers a wall, draws it, and tells of a ball that it stops", async (page) => {
  await run(page, "play cannon at 500");
  await press(page, "Add a wall");
  assert.equal((await statements(page)).at(-1), "play cannon wall 100 at 100");
  assert.match((await page.getAttribute("#wall", "d")) ?? "", /^M[\d.]+,[\d.]+V196$/);
  assert.equal(await page.textContent("#variant"), "No wall");
  await press(page, "Fire");
  assert.equal(await lastOutput(page), "The ball hits the wall 72.75 m up, 27.25 m below its top.");
  assert.match(await page.innerText("#cannon-state"), /Last shot hit the wall/);
  assert(await page.isHidden("#variant"));
});

visit("the prime game's panel offers to go second", async (page) => {
  await run(page, "play primes to 10");
  await press(page, "Go second");
  assert.deepEqual(await page.locator(".board .maria").allTextContents(), ["2", "4", "6", "8", "10"]);
  assert.equal(await page.textContent(".legend .ben"), "Ben (you)");
  await press(page, "Take 7");
  assert(await page.isHidden("#variant"));
  await press(page, "Take 5");
  assert.equal(await page.innerText("#primes-state"), "Ben won.");
  await press(page, "Go first");
  assert.equal((await statements(page)).at(-1), "play primes to 10");
});
