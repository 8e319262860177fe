// Builds the page into dist/: the crate as WebAssembly, the scripts, the styles and the manual.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { manual } from "./manual.ts";
import { DIST, examples, ROOT, WEB } from "./paths.ts";

/** src/worker.ts and docs/web.md state this limit too. */
const MAX_MEMORY_BYTES = 2 ** 30;

/** Returns the path of the module. */
function compileCore(): string {
  const cargo = "rustc --locked --profile web --lib --crate-type cdylib --no-default-features";
  const output = "--target wasm32-unknown-unknown --message-format json-render-diagnostics";
  // Less inlining and unrolling make the module smaller. The hot loops ask for inlining themselves.
  const limits = ["inline-threshold=15", "inlinehint-threshold=100", "unroll-threshold=100"];
  const smaller = [...limits, "unroll-runtime=false"].map((it) => `-C llvm-args=-${it}`).join(" ");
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

type Content = string | Uint8Array;

async function bundle(entry: string, constants: Record<string, unknown> = {}): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(WEB, entry)],
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    define: Object.fromEntries(Object.entries(constants).map(([name, it]) => [name, JSON.stringify(it)])),
  });
  return outputFiles.map((file) => file.text).join("");
}

function hash(...contents: Content[]): Buffer {
  return contents.reduce((sum, content) => sum.update(content), createHash("sha256")).digest();
}

const files = new Map<string, Content>();

/** Adds a file under a name that its content decides, so that no cache can mix two builds. */
function addHashed(name: string, content: Content): string {
  const hashed = name.replace(".", `-${hash(content).toString("hex", 0, 6)}.`);
  files.set(hashed, content);
  return hashed;
}

const core = readFileSync(compileCore());
const main = await bundle("src/main.ts", {
  CORE: { name: addHashed("primeplay.wasm", core), integrity: `sha256-${hash(core).toString("base64")}` },
  EXAMPLES: examples(".play"),
  WORKER_SOURCE: await bundle("src/worker.ts"),
});
const linked = {
  "main.js": main,
  "style.css": await bundle("styles/style.css"),
  "icon.svg": readFileSync(join(WEB, "static/icon.svg")),
};
let page = readFileSync(join(WEB, "static/index.html"), "utf8");
for (const [name, content] of Object.entries(linked)) {
  page = page.replaceAll(`"${name}"`, `"${addHashed(name, content)}"`);
}
files.set("index.html", page);
const version = hash(...files.values()).toString("hex");
files.set("offline.js", await bundle("src/offline.ts", { FILES: [...files.keys()], VERSION: version }));
// The manual is not kept for offline use, so that only a visitor who opens it downloads it.
for (const [path, content] of manual(await bundle("styles/manual.css"))) files.set(`manual/${path}`, content);

rmSync(DIST, { recursive: true, force: true });
for (const [path, content] of files) {
  mkdirSync(dirname(join(DIST, path)), { recursive: true });
  writeFileSync(join(DIST, path), content);
}
