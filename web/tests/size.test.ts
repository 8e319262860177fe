// This is a test and not a step of the build, since the size moves a little with the compiler's version.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST } from "../tools/paths.ts";

test("a visit downloads at most 1.8 MB with gzip", (context) => {
  const paths = readdirSync(DIST).filter((name) => name !== "manual");
  const sizes = paths.map((name) => gzipSync(readFileSync(join(DIST, name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${total} bytes`);
  assert(total <= 1_800_000);
});
