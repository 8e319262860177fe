// The statements that have run, each with what it gave.

import type { Assistant } from "./assistant.ts";
import { coloured } from "./colours.ts";
import { find, html } from "./dom.ts";

/** Past either, the oldest entries are dropped, so that the page stays quick. */
const MAX_ENTRIES = 2000;
const MAX_CHARACTERS = 3_000_000;
const NARROWEST = 30;
const WIDEST = 100;

interface Entry {
  element: HTMLElement;
  characters: number;
  urls: string[];
}

export class Transcript {
  private readonly log = find("#transcript");
  private readonly scroller = find("#scroller");
  private readonly entries: Entry[] = [];
  private characters = 0;
  private isFollowing = false;

  constructor(private readonly assistant: Assistant) {
    let top = 0;
    this.scroller.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.scroller;
      if (scrollHeight - scrollTop - clientHeight < 8) this.isFollowing = true;
      else if (scrollTop < top) this.isFollowing = false;
      top = scrollTop;
    });
    const resizes = new ResizeObserver(() => this.isFollowing && this.follow());
    resizes.observe(this.log);
    resizes.observe(this.scroller);
  }

  /** How many characters fit on a line. */
  get width(): number {
    const ruler = find("#ruler");
    const characters =
      (this.log.clientWidth * ruler.textContent.length) / ruler.getBoundingClientRect().width;
    // One is spare for the margin that a scroll bar may take.
    return Math.max(NARROWEST, Math.min(WIDEST, Math.floor(characters) - 1));
  }

  /** Keeps the end in view, until the user scrolls up. */
  follow(): void {
    this.isFollowing = true;
    this.scroller.scrollTop = this.scroller.scrollHeight;
  }

  statement(text: string): void {
    const sign = html("span", { class: "sign", "aria-hidden": "true" }, "> ");
    this.begin();
    this.add(html("pre", { class: "statement" }, sign, this.assistant.highlight(text), "\n"), text.length);
  }

  text(text: string): void {
    const last = this.current.element.lastElementChild;
    // Text may arrive in the middle of a line.
    const block = last?.className === "output" ? last : html("pre", { class: "output" });
    block.append(coloured(text));
    this.add(block, text.length);
  }

  picture(svg: Blob, name: string, title: string, text: string): void {
    const link = this.link(svg, name);
    const caption = html("figcaption", {}, link);
    if (text)
      caption.append(html("details", {}, html("summary", {}, "As text"), html("pre", { tabindex: 0 }, text)));
    const image = html("img", { src: link.href, alt: `Plot: ${title}`, width: 1280, height: 720 });
    this.add(html("figure", {}, image, caption), svg.size);
  }

  file(file: Blob, name: string): HTMLAnchorElement {
    const link = this.link(file, name);
    this.add(html("p", {}, link), 0);
    return link;
  }

  /** A message from the page, and not from a statement. */
  notice(tone: "bad" | "advice" | "quiet", text: string): void {
    this.add(html("p", { class: `notice ${tone}` }, text), text.length);
    this.follow();
  }

  private link(file: Blob, name: string): HTMLAnchorElement {
    const href = URL.createObjectURL(file);
    this.current.urls.push(href);
    return html("a", { href, download: name, class: "download" }, `Download ${name}`);
  }

  private get current(): Entry {
    return this.entries.at(-1) ?? this.begin();
  }

  private begin(): Entry {
    const entry = { element: html("div", { class: "entry" }), characters: 0, urls: [] };
    this.entries.push(entry);
    this.log.append(entry.element);
    return entry;
  }

  private add(element: Element, characters: number): void {
    if (!element.isConnected) this.current.element.append(element);
    this.current.characters += characters;
    this.characters += characters;
    while (
      this.entries.length > MAX_ENTRIES ||
      (this.characters > MAX_CHARACTERS && this.entries.length > 1)
    ) {
      const oldest = this.entries.shift() as Entry;
      oldest.element.remove();
      oldest.urls.forEach(URL.revokeObjectURL);
      this.characters -= oldest.characters;
      find("#trimmed").hidden = false;
    }
  }
}
