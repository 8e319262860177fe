// Builds the page into dist/: the crate as WebAssembly, the scripts, the styles and the examples.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { DIST, examples, ROOT, WEB } from "./paths.ts";

/** The worker's message and docs/web.md state it too. */
const MAX_MEMORY_BYTES = 2 ** 30;

/** Returns the path of the module. */
function compileCore(): string {
  const cargo = "rustc --locked --profile web --lib --crate-type cdylib --no-default-features";
  const output = "--target wasm32-unknown-unknown --message-format json-render-diagnostics";
  // Less inlining and unrolling make the module smaller; the kernels ask for their own.
  const smaller = "-C llvm-args=-inline-threshold=50 -C llvm-args=-unroll-runtime=false";
  const rustc = `-C link-arg=--max-memory=${MAX_MEMORY_BYTES} ${smaller}`;
  const messages = execFileSync("cargo", `${cargo} ${output} -- ${rustc}`.split(" "), {
    cwd: ROOT,
    env: { ...process.env, RUSTFLAGS: "-C target-feature=+simd128" },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  const lines = messages.trim().split("\n");
  const files: string[] = lines.flatMap((line) => JSON.parse(line).filenames ?? []);
  return files.find((file) => file.endsWith(".wasm")) as string;
}

const core = compileCore();
rmSync(DIST, { recursive: true, force: true });
cpSync(join(WEB, "static"), DIST, { recursive: true });
cpSync(core, join(DIST, "primeplay.wasm"));
await build({
  absWorkingDir: WEB,
  entryPoints: { main: "src/main.ts", worker: "src/worker.ts", style: "styles/style.css" },
  outdir: DIST,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  define: { EXAMPLES: JSON.stringify(examples(".play")) },
});
