import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

export const WEB = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = join(WEB, "..");
export const DIST = join(WEB, "dist");

/** Returns the text of each file in examples/ that has this ending, by its name without it. */
export function examples(ending: string): Record<string, string> {
  const directory = join(ROOT, "examples");
  const names = readdirSync(directory).filter((name) => name.endsWith(ending));
  return Object.fromEntries(
    names.sort().map((name) => [basename(name, ending), readFileSync(join(directory, name), "utf8")]),
  );
}
