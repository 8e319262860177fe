import assert from "node:assert/strict";
import { run, visit } from "./support.ts";

visit("a recursive factorial and the manual's fib reach 1000", async (page) => {
  let [factorial, fib, nextFib] = [1n, 0n, 1n];
  for (let n = 1n; n <= 1000n; n++) [factorial, fib, nextFib] = [factorial * n, nextFib, fib + nextFib];
  assert.equal(await run(page, "g(n) = 1 if n == 0 else n * g(n-1); g(1000)"), String(factorial));
  assert.equal(await run(page, "fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2); fib(1000)"), String(fib));
});

visit("calls nest 100,000 deep on any value", async (page) => {
  const answers = {
    "f(n) = 0 if n == 0 else 1 + f(n - 1); f(99999)": "99999",
    "f(n) = 2^70 if n == 0 else 1 + f(n - 1); f(99999) - 2^70": "99999",
    "f(n) = 0.5 if n == 0 else 1 + f(n - 1); f(99999)": "99999.5",
    "f(n) = [0, 7] if n == 0 else [first(f(n - 1)) + 1, 7]; sum f(99999)": "100006",
    "h(n, xs) = 0 if n == 0 else sum(xs) + h(n - 1, xs); h(99999, [1, 2])": "299997",
    "f(n) = 2^70 if n == 0 else sum [f(k) + 1 for k in [n - 1]]; f(99999) - 2^70": "99999",
    "f(n) = 2^70 if n == 0 else 1 + e(n - 1); e(n) = 2 + f(n - 1); f(99998) - 2^70": "149997",
  };
  for (const [line, answer] of Object.entries(answers)) assert.equal(await run(page, line), answer, line);
});

visit("endless recursion names its function, and leaves the session", async (page) => {
  await run(page, "x = 1; down(n, base) = base if n == 0 else 1 + down(n - 1, base)");
  for (const base of ["0", "2^70", "[1, 2]"]) {
    assert.match(await run(page, `x = down(-1, ${base})`), /^error: `down` goes too deep: .* 100,000 deep/);
  }
  assert.equal(await run(page, "x"), "1");
});

visit("the deepest statement that the grammar takes fits the browser's stack", async (page) => {
  const nest = (depth: number, inner: string) => "abs(".repeat(depth) + inner + ")".repeat(depth);
  assert.equal(await run(page, nest(99, "7")), "7");
  const deepBody = `f(n) = 2^70 if n == 0 else ${nest(90, "1 + f(n - 1)")}`;
  assert.equal(await run(page, `${deepBody}; ${nest(90, "f(2000) - 2^70")}`), "2000");
  assert.match(await run(page, nest(200, "7")), /at most 100 deep/);
});
