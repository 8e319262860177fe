// Turns the README, docs/ and the third-party notices into the pages that ship under manual/.

import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked } from "marked";
import { ROOT } from "./paths.ts";

const NOTICES = "THIRD-PARTY-NOTICES.md";

function pageName(path: string): string {
  return path.replace(/README\.md(?=#|$)/, "index.html").replace(/\.md(?=#|$)/, ".html");
}

/** `shipped` lists the files that a link can reach. A link to any other file becomes plain text. */
function render(path: string, shipped: string[], style: string): string {
  let title = "";
  const marked = new Marked({
    renderer: {
      heading({ tokens, text, depth }) {
        // The manual's links expect the ids that GitHub gives to headings.
        const id = text
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-");
        const content = this.parser.parseInline(tokens);
        title ||= content.replace(/<.*?>/g, "");
        return `<h${depth} id="${id}">${content}</h${depth}>\n`;
      },
      link({ href, tokens }) {
        if (/^(#|\w+:)/.test(href)) return false;
        const content = this.parser.parseInline(tokens);
        const target = posix.join(posix.dirname(path), href.replace(/#.*/, ""));
        return shipped.includes(target) ? `<a href="${pageName(href)}">${content}</a>` : content;
      },
    },
  });
  const body = marked.parse(readFileSync(join(ROOT, path), "utf8"), { async: false });
  const top = posix.relative(posix.dirname(path), ".") || ".";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${style}</style>
<nav>
<a href="${top}/../">Open primeplay</a>
<a href="${top}/">Manual</a>
<a href="${top}/${pageName(NOTICES)}">Third-party notices</a>
</nav>
<main>${body}</main>
`;
}

/** Returns the content of each file, by its path under manual/. */
export function manual(style: string): [string, string | Uint8Array][] {
  const docs = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" });
  const inDocs = docs
    .filter((path) => /\.(md|svg)$/.test(path))
    .map((it) => `docs/${it.replaceAll("\\", "/")}`);
  const shipped = ["README.md", NOTICES, ...inDocs.sort()];
  return shipped.map((path) =>
    path.endsWith(".md")
      ? [pageName(path), render(path, shipped, style)]
      : [path, readFileSync(join(ROOT, path))],
  );
}
