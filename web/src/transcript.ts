// The statements that have run, each with what it gave.

import type { Assistant } from "./assistant.ts";
import { coloured } from "./colours.ts";
import { find, html } from "./dom.ts";
import type { Bytes, Picture } from "./protocol.ts";

/** Past either of these limits, the oldest entries are dropped, so that the page stays quick. */
const MAX_ENTRIES = 2000;
const MAX_CHARACTERS = 3_000_000;
const NARROWEST = 30;
const WIDEST = 100;
/** In fewer pixels than this, a slide's lettering is too small to read. */
const NARROWEST_SLIDE = 560;
/** A run of the lines in which an error quotes a statement, each with a `|` in its coloured margin. */
const EXCERPT = /((?:^(?:\p{Cc}\[[\d;]*m|[ \d])+\|.*\n)+)/mu;

interface Entry {
  element: HTMLElement;
  characters: number;
  urls: string[];
}

/** Makes a file's name from a picture's title. */
function pictureName(title: string): string {
  const words = title.match(/[\p{L}\p{N}]+/gu) ?? ["plot"];
  return `${words.join("-").slice(0, 60)}.svg`;
}

export class Transcript {
  private readonly log = find("#transcript");
  private readonly scroller = find("#scroller");
  private readonly entries: Entry[] = [];
  private characters = 0;
  private isFollowing = false;

  constructor(private readonly assistant: Assistant) {
    let [top, size] = [0, ""];
    const currentSize = () => `${this.scroller.clientWidth} ${this.scroller.clientHeight}`;
    this.scroller.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.scroller;
      if (scrollHeight - scrollTop - clientHeight < 8) this.isFollowing = true;
      // Opening a pane scrolls the transcript too, which is not the user scrolling up.
      else if (scrollTop < top && size === currentSize()) this.isFollowing = false;
      top = scrollTop;
    });
    const resizes = new ResizeObserver(() => {
      size = currentSize();
      if (this.isFollowing) this.follow();
      top = this.scroller.scrollTop;
    });
    resizes.observe(this.log);
    resizes.observe(this.scroller);
  }

  /** How many characters fit on a line. */
  get width(): number {
    const ruler = find("#ruler");
    const characters =
      (this.log.clientWidth * ruler.textContent.length) / ruler.getBoundingClientRect().width;
    // One character is left spare for a scroll bar.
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
    this.addOutput(coloured(text), text.length);
  }

  /** Shows an error. The lines that it quotes scroll instead of wrapping, so that its caret is true. */
  diagnostic(text: string): void {
    for (const [index, part] of text.split(EXCERPT).entries()) {
      if (index % 2 === 0) {
        this.text(part);
        continue;
      }
      const excerpt = html("span", { class: "excerpt" }, coloured(part));
      this.addOutput(excerpt, part.length);
      const caret = [...excerpt.querySelectorAll("span")].findLast((it) => it.textContent.startsWith("^"));
      const end = caret ? caret.offsetLeft + Math.min(caret.offsetWidth, excerpt.clientWidth / 2) : 0;
      if (end > excerpt.clientWidth) excerpt.scrollLeft = end - 0.75 * excerpt.clientWidth;
    }
  }

  picture({ name, title, text, narrow }: Picture, slide: Bytes): void {
    const svg = (content: BlobPart) => new Blob([content], { type: "image/svg+xml" });
    const link = this.link(svg(slide), name ?? pictureName(title));
    const caption = html("figcaption", {}, link);
    if (text)
      caption.append(html("details", {}, html("summary", {}, "As text"), html("pre", { tabindex: 0 }, text)));
    const source: Record<string, string | number> =
      this.log.clientWidth < NARROWEST_SLIDE
        ? { src: this.addressOf(svg(narrow)), class: "narrow" }
        : { src: link.href, width: 1280, height: 720 };
    this.add(html("figure", {}, html("img", { ...source, alt: `Plot: ${title}` }), caption), slide.length);
  }

  file(file: Blob, name: string): HTMLAnchorElement {
    const link = this.link(file, name);
    this.add(html("p", {}, link), 0);
    return link;
  }

  /** Shows a message from the page, and not from a statement. */
  notice(tone: "bad" | "advice" | "quiet", text: string, ...controls: HTMLElement[]): void {
    this.add(html("p", { class: `notice ${tone}` }, text, ...controls), text.length);
    this.follow();
  }

  clear(): void {
    while (this.entries.length > 0) this.dropOldest();
    find("#trimmed").hidden = true;
  }

  /** Text may arrive in the middle of a line, so it continues the last block of output. */
  private addOutput(content: Node, characters: number): void {
    const last = this.current.element.lastElementChild;
    const block = last?.className === "output" ? last : html("pre", { class: "output" });
    block.append(content);
    this.add(block, characters);
  }

  /** The address is valid for as long as the current entry is kept. */
  private addressOf(file: Blob): string {
    const url = URL.createObjectURL(file);
    this.current.urls.push(url);
    return url;
  }

  private link(file: Blob, name: string): HTMLAnchorElement {
    return html("a", { href: this.addressOf(file), download: name, class: "download" }, `Download ${name}`);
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
      this.dropOldest();
      find("#trimmed").hidden = false;
    }
  }

  private dropOldest(): void {
    const oldest = this.entries.shift() as Entry;
    oldest.element.remove();
    oldest.urls.forEach(URL.revokeObjectURL);
    this.characters -= oldest.characters;
  }
}
