// A text area with highlighting and completion, for the prompt and the editor. Its own text is
// transparent, over a coloured copy that also gives it its height.

import type { Assistant, Completion } from "./assistant.ts";
import { announce, find, html } from "./dom.ts";
import { isComposing } from "./keys.ts";

const MAX_SUGGESTIONS = 12;
const WORD_START = /^[\p{L}\p{N}_]*/u;

function commonPrefix([first = "", ...others]: string[]): string {
  const letters = [...first];
  while (others.some((other) => !other.startsWith(letters.join("")))) letters.pop();
  return letters.join("");
}

export class Field {
  readonly input: HTMLTextAreaElement;
  private readonly copy: HTMLElement;
  private readonly suggestions: HTMLElement;
  /** Set while Tab steps through several candidates; `typed` is then the latest of them. */
  private cycle: Completion | undefined;
  /** After Escape, Tab moves the focus. */
  private isReleased = false;

  constructor(
    form: HTMLElement,
    private readonly assistant: Assistant,
  ) {
    this.input = find("textarea", form);
    this.copy = find(".field pre", form);
    this.suggestions = find(".suggestions", form);
    this.input.addEventListener("input", () => {
      this.cycle = undefined;
      this.paint();
      this.suggest();
    });
    this.input.addEventListener("keydown", (event) => this.onKey(event));
    this.input.addEventListener("click", () => this.dismiss());
    // The text area keeps the focus, so that a phone keeps its keyboard open.
    this.suggestions.addEventListener("mousedown", (event) => event.preventDefault());
    this.paint();
  }

  get text(): string {
    return this.input.value;
  }

  set text(text: string) {
    this.input.value = text;
    this.paint();
    this.dismiss();
  }

  get beforeCursor(): string {
    return this.text.slice(0, this.input.selectionStart);
  }

  /** The text up to the end of the word that the cursor is in, since a word is completed whole. */
  private get throughWord(): string {
    const before = this.beforeCursor;
    const isInWord = WORD_START.exec(before.slice(-1))?.[0];
    return before + ((isInWord && WORD_START.exec(this.text.slice(before.length))?.[0]) ?? "");
  }

  private paint(): void {
    // Without the space, an empty last line would have no height.
    this.copy.replaceChildren(this.assistant.highlight(this.text), " ");
  }

  private dismiss(): void {
    this.cycle = undefined;
    this.suggestions.replaceChildren();
  }

  private suggest(): void {
    const { typed, candidates } = this.cycle ?? this.assistant.complete(this.throughWord);
    const { usage, isUnfinished } = this.assistant.inspect(this.beforeCursor);
    const isFew = candidates.length <= MAX_SUGGESTIONS;
    const offered = this.cycle ? candidates : typed || isFew ? candidates.filter((it) => it !== typed) : [];
    const first = Math.max(0, offered.indexOf(typed) - 2);
    const buttons = offered.slice(first, first + MAX_SUGGESTIONS).map((candidate) => {
      const button = html(
        "button",
        { type: "button", tabindex: -1, "aria-current": `${candidate === typed}` },
        candidate,
      );
      button.onclick = () => this.replace(typed, candidate);
      return button;
    });
    const hint =
      isUnfinished && this.beforeCursor.endsWith("\n") ? "close the bracket to end the statement" : usage;
    this.suggestions.replaceChildren(...buttons, ...(hint ? [html("span", {}, hint)] : []));
  }

  private replace(typed: string, candidate: string): void {
    const end = this.cycle ? this.input.selectionStart : this.throughWord.length;
    const hasBracket = candidate.endsWith("(") && !typed.endsWith("(") && this.text[end] === "(";
    this.input.focus();
    this.input.setSelectionRange(end - typed.length, hasBracket ? end + 1 : end);
    // Unlike setRangeText, this can be undone.
    document.execCommand("insertText", false, candidate);
  }

  private onKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Tab" && !event.shiftKey && !this.isReleased && this.complete()) {
      event.preventDefault();
      return;
    }
    this.isReleased = event.key === "Escape";
    if (this.cycle || /^(Escape|Tab|Arrow|Home|End|Page)/.test(event.key)) this.dismiss();
  }

  /** Says whether there was anything to complete. */
  private complete(): boolean {
    const { selectionStart, selectionEnd } = this.input;
    if (selectionStart !== selectionEnd || /(^|\n)\s*$/.test(this.beforeCursor)) return false;
    const { typed, candidates } = this.cycle ?? this.assistant.complete(this.throughWord);
    const common = commonPrefix(candidates);
    const isExtended = !this.cycle && (common.length > typed.length || candidates.length === 1);
    const next = isExtended ? common : candidates[(candidates.indexOf(typed) + 1) % candidates.length];
    if (next === undefined || (next === typed && this.throughWord === this.beforeCursor)) return false;
    this.replace(typed, next);
    if (!isExtended) this.cycle = { typed: next, candidates };
    this.suggest();
    announce(candidates.length > 1 ? `${next}, ${candidates.length} choices` : next);
    return true;
  }
}
