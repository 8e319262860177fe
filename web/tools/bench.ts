// Times a statement in Chromium against the program on one thread.
// usage: npm run bench -- PATH/TO/primeplay [STATEMENT]

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { idle, launch, run } from "./browser.ts";
import { serve } from "./server.ts";

const ROUNDS = 5;
const SECONDS: Record<string, number> = { s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9 };

const [program, statement = "count primes <= 1e14"] = process.argv.slice(2);
assert(program, "usage: npm run bench -- PATH/TO/primeplay [STATEMENT]");

/** Both sides time the statement alone, with `time`. */
function parse(output: string): { answer: string; seconds: number } {
  const [, answer = "", time, unit = ""] = /^(.*)Time: ([\d.]+)(\S+)/s.exec(output) ?? assert.fail(output);
  return { answer: answer.trim(), seconds: Number(time) * (SECONDS[unit] as number) };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

const { server, url } = await serve(0);
const times = { page: [] as number[], program: [] as number[] };
try {
  for (let round = 0; round < ROUNDS; round++) {
    const path = resolve(process.env.INIT_CWD ?? ".", program);
    const ran = spawnSync(path, ["--threads", "1", "-e", `time ${statement}`], { encoding: "utf8" });
    assert.ifError(ran.error);
    const native = parse(ran.stdout + ran.stderr);
    // Each round has a new browser, so that no table or compiled code is left from the round before.
    const browser = await launch();
    try {
      const page = await browser.newPage();
      page.setDefaultTimeout(0);
      await page.goto(url);
      await idle(page);
      // The browser's own start keeps the processor busy for a while.
      await page.waitForTimeout(2000);
      const web = parse(await run(page, `time ${statement}`));
      assert.equal(web.answer, native.answer);
      times.page.push(web.seconds);
      times.program.push(native.seconds);
      console.log(`page ${web.seconds.toFixed(3)} s, program ${native.seconds.toFixed(3)} s`);
    } finally {
      await browser.close();
    }
  }
} finally {
  server.close();
}
console.log(`${statement}: ratio of the medians ${(median(times.page) / median(times.program)).toFixed(2)}`);
