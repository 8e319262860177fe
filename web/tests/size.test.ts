// This is a test and not a step of the build, since the size moves a little with the compiler's version.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST } from "../tools/paths.ts";

test("the page takes at most 1.8 MB with gzip", (context) => {
  const paths = readdirSync(DIST, { recursive: true, encoding: "utf8" }).map((name) => join(DIST, name));
  const sizes = paths
    .filter((path) => statSync(path).isFile())
    .map((it) => gzipSync(readFileSync(it)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${total} bytes`);
  assert(total <= 1_800_000);
});
