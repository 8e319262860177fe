import assert from "node:assert/strict";
import type { Page } from "playwright-core";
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
  submit,
  url,
  visit,
  waitForText,
} from "./support.ts";

/** Holds back the tab's next statement, as if it took long. Returns the function that lets it end. */
async function beginLongWork(page: Page, statement: string): Promise<() => Promise<void>> {
  await page.evaluate(`{
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (order) {
      if (order.request.kind !== "run") return post.call(this, order);
      Worker.prototype.postMessage = post;
      window.release = () => post.call(this, order);
    };
    null;
  }`);
  await submit(page, statement);
  await page.waitForFunction(() => "release" in window);
  return async () => {
    await page.evaluate("release()");
    await idle(page);
  };
}

visit("tabs take turns, so that long work in one undoes nothing in another", async (first) => {
  const second = await openTab(first.context());
  await run(second, "dice [3, 6]; play pig");
  const finish = await beginLongWork(first, "a = 1; long = [n^2 for n in 1..30000]; play primes to 10");
  await submit(second, "roll; play cannon at 500; fire 45 2.3345; b = a + 1");
  await second.waitForSelector("#working :text('another tab')");
  await finish();
  await idle(second);
  await reload(second);
  for (const page of [first, second]) {
    assert.equal(await run(page, "print a, b, count long"), "1 2 30000");
    if (await page.isHidden("#games")) await press(page, "Games");
    await press(page, "Pig");
    assert.equal(await page.innerText("#hold"), "Hold 9");
    assert.match((await page.textContent("#cannon-state")) ?? "", /Hit with shot 1/);
  }
});

visit("long work in one tab does not undo a session that another opens", async (first) => {
  await run(first, 'x = 1; save "kept.json"; x = 2');
  const { text } = await download(first, ".download");
  const second = await openTab(first.context());
  const finish = await beginLongWork(first, "x = [n^2 for n in 1..30000]");
  await pick(second, "Open a session", "kept.json", text);
  await second.waitForSelector("#working :text('another tab')");
  await finish();
  await idle(second);
  assert.equal(await run(first, "x"), "1");
  await press(second, "Bring it back");
  assert.equal(await run(first, "count x"), "30000");
});

visit("Stop gives up the wait for another tab, and leaves its work running", async (first) => {
  const second = await openTab(first.context());
  const finish = await beginLongWork(first, "a = 1");
  await submit(second, "a = 2");
  await press(second, "Stop");
  assert.match(await lastOutput(second), /Not run: a = 2/);
  await finish();
  assert.equal(await run(second, "a"), "1");
});

visit("a tab shows another's move at once, and a move for an older position is not run", async (first) => {
  const second = await openTab(first.context());
  await run(first, "dice [6, 6, 6, 1, 1, 2]; play pig");
  await waitForText(second, "#hold", "Hold 6");
  await run(first, "roll; roll");
  await waitForText(second, "#hold", "Hold 18");
  await press(second, "Games");
  const finish = await beginLongWork(first, "roll");
  await second.click("#hold");
  await finish();
  assert.equal(await lastOutput(second), "Not run, since the game has moved on: hold");
  assert.equal(await second.innerText("#hold"), "Hold 2");
});

visit(
  "without locks, the tab that writes second is told, and keeps its version as a backup",
  async (page) => {
    await page.context().addInitScript("delete Navigator.prototype.locks");
    const [first, second] = [await openTab(page.context()), await openTab(page.context())];
    const finish = await beginLongWork(first, "a = 1");
    await run(second, "reset; b = 2");
    await finish();
    assert.match(await lastOutput(first), /Another tab changed the session first/);
    assert.equal(await run(first, "b"), "2");
    await press(first, "Bring it back");
    assert.equal(await run(second, "a"), "1");
  },
);

visit("a draft that one tab writes reaches the other", async (first) => {
  const second = await openTab(first.context());
  await runScript(first, "6 * 7");
  await waitForText(second, "#editor pre", "6 * 7 ");
});

visit("two copies of the page on one origin keep their own sessions and drafts", async (page) => {
  await runScript(page, "x = 1");
  const copy = await openTab(page.context(), new URL("/copy/", url).href);
  assert.equal(await copy.inputValue("#editor textarea"), "");
  assert.match(await run(copy, "x"), /unknown name/);
  await run(copy, "x = 2");
  assert.equal(await run(page, "x"), "1");
});
