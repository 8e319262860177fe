// The prompt: Enter runs, and the arrows go through the history.

import type { Assistant } from "./assistant.ts";
import { find, focusUnlessTouch } from "./dom.ts";
import { Field } from "./field.ts";
import { isComposing } from "./keys.ts";
import type { Notes } from "./notes.ts";

const MAX_ENTRIES = 1000;
const MAX_ENTRY_LENGTH = 10_000;

export class Prompt {
  private readonly form = find<HTMLFormElement>("#prompt");
  private readonly field: Field;
  /** The lines that Up and Down step through: what was typed, then the entries that begin with it. */
  private recalled: { lines: string[]; index: number } | undefined;
  private offered = "";

  constructor(
    private readonly assistant: Assistant,
    private readonly notes: Notes,
    run: (text: string) => void,
  ) {
    this.field = new Field(this.form, assistant);
    this.field.input.addEventListener("keydown", (event) => this.onKey(event));
    this.field.input.addEventListener("input", () => {
      this.recalled = undefined;
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.field.text.trimEnd();
      this.replace("");
      if (text) this.remember(text);
      run(text);
    });
  }

  set label(label: string) {
    find("#prompt-label").textContent = label;
  }

  /** Puts text at the prompt without running it, unless the user has begun a statement. */
  offer(text: string): void {
    const typed = this.field.text === this.offered ? "" : this.field.text;
    this.offered = text;
    this.replace(typed || text);
  }

  private replace(text: string): void {
    this.recalled = undefined;
    this.field.text = text;
    this.focus();
  }

  focus(): void {
    focusUnlessTouch(this.field.input);
  }

  remember(text: string): void {
    if (text.length > MAX_ENTRY_LENGTH) return;
    const entries = [text, ...this.history().filter((entry) => entry !== text)];
    this.notes.set("history", JSON.stringify(entries.slice(0, MAX_ENTRIES)));
  }

  /** Reads the history afresh each time, since another tab may have added to it. */
  private history(): string[] {
    return JSON.parse(this.notes.get("history") ?? "[]");
  }

  private onKey(event: KeyboardEvent): void {
    if (isComposing(event) || event.shiftKey) return;
    const { text, beforeCursor } = this.field;
    const isAtEnd = beforeCursor === text;
    if (event.key === "Enter" && !this.assistant.inspect(text).isUnfinished) this.form.requestSubmit();
    else if (event.key === "ArrowUp" && (!beforeCursor.includes("\n") || (this.recalled && isAtEnd)))
      this.recall(1);
    else if (event.key === "ArrowDown" && !text.includes("\n", beforeCursor.length)) this.recall(-1);
    else return;
    event.preventDefault();
  }

  private recall(step: number): void {
    const typed = this.field.text;
    this.recalled ??= {
      lines: [typed, ...this.history().filter((it) => it !== typed && it.startsWith(typed))],
      index: 0,
    };
    const line = this.recalled.lines[this.recalled.index + step];
    if (line === undefined) return;
    this.recalled.index += step;
    this.field.text = line;
  }
}
