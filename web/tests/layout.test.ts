import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { download, PHONE, press, run, runScript, visit } from "./support.ts";

/** Waits until the last match lies within the part of the transcript that is on screen. */
async function waitUntilInView(page: Page, selector: string): Promise<void> {
  await page.waitForFunction((selector) => {
    const inner = [...document.querySelectorAll(selector)].at(-1)?.getBoundingClientRect();
    const outer = document.querySelector("#scroller")?.getBoundingClientRect();
    return (
      inner && outer && inner.top >= outer.top && inner.bottom <= outer.bottom && inner.right <= outer.right
    );
  }, selector);
}

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  visit(
    `opening and closing Script keeps the last result in view on a ${device}`,
    async (page) => {
      await run(page, "print primes <= 5000; 6 * 7");
      for (let presses = 0; presses < 3; presses++) {
        await press(page, "Script");
        await page.evaluate(
          "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
        );
        await waitUntilInView(page, ".output");
      }
    },
    options,
  );

  visit(
    `the caret stays under the mistake in a script's long line on a ${device}`,
    async (page) => {
      await runScript(page, `${"1 + ".repeat(14)}nonesuch${" + 2".repeat(14)}`);
      const [word, caret] = await page.$eval(".excerpt", (excerpt) =>
        ["nonesuch", "^^^"].map((text) => {
          const texts = document.createTreeWalker(excerpt, NodeFilter.SHOW_TEXT);
          while (texts.nextNode() && !texts.currentNode.textContent?.includes(text));
          const range = new Range();
          range.setStart(texts.currentNode, texts.currentNode.textContent?.indexOf(text) ?? 0);
          range.setEnd(texts.currentNode, range.startOffset + 1);
          const { x, y, height } = range.getBoundingClientRect();
          return { x, y, height, isSeen: x < excerpt.getBoundingClientRect().right };
        }),
      );
      assert(word && caret?.isSeen);
      assert(Math.abs(caret.x - word.x) < 2 && caret.y > word.y && caret.y < word.y + 2 * word.height);
    },
    options,
  );
}

visit(
  "the header and the menu fit a phone",
  async (page) => {
    await run(page, "a_long_name = 1; another_long_name = 2; reset");
    await press(page, "Files");
    await page.waitForSelector("#backups button");
    for (const selector of ["h1", "nav", "#files"]) {
      const { x, width } = (await page.locator(selector).boundingBox()) ?? assert.fail();
      assert(x >= 0 && x + width <= 320 - 10, selector);
    }
  },
  PHONE,
);

visit(
  "Ben's move is in view on a phone",
  async (page) => {
    await run(page, "play primes to 60");
    await press(page, "Take 59");
    assert.match(await page.innerText(".entry:last-child .output"), /Ben takes 2, .* 60\.\s*$/);
    assert.match(await page.innerText("#primes-state"), /^Ben took 2\./);
  },
  PHONE,
);

visit(
  "a plot's lettering is readable on a phone, and its download is still a slide",
  async (page) => {
    for (const statement of ["plot primes <= 100", "plot hold 20", "play cannon; fire 45 2; plot"]) {
      await run(page, statement);
      const scale = await page
        .locator("figure img")
        .last()
        .evaluate(async (image: HTMLImageElement) => {
          await image.decode();
          return image.width / image.naturalWidth;
        });
      assert(22 * scale >= 11, statement);
    }
    assert.match((await download(page, ".entry:last-child a")).text, /^<svg [^>]*width="1280"/);
  },
  PHONE,
);
