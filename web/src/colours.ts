// The core colours text as for a terminal. This file turns those codes into the page's classes.

import { html } from "./dom.ts";

const ESCAPE = "\u001b";
const CLASSES: Record<string, string> = {
  1: "title",
  2: "quiet",
  31: "bad",
  32: "good",
  33: "advice",
  35: "number",
  36: "word",
  91: "bad",
  92: "good",
  93: "advice",
  94: "quiet",
  96: "word",
};

export function coloured(text: string): DocumentFragment {
  const [first = "", ...rest] = text.split(ESCAPE);
  const fragment = new DocumentFragment();
  fragment.append(first);
  let classes: string[] = [];
  for (const part of rest) {
    const [sequence = "", codes = ""] = /^\[([\d;]*)m/.exec(part) ?? [];
    for (const code of codes.split(";")) classes = code === "0" ? [] : [...classes, CLASSES[code] ?? ""];
    const piece = part.slice(sequence.length);
    if (piece) fragment.append(classes.length ? html("span", { class: classes.join(" ") }, piece) : piece);
  }
  return fragment;
}
