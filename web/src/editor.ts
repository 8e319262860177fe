// The editor for whole scripts. Each script, an example too, keeps its own draft and seed.

import type { Assistant } from "./assistant.ts";
import { find } from "./dom.ts";
import { Field } from "./field.ts";
import type { Script } from "./link.ts";
import type { Notes } from "./notes.ts";
import type { Sharing } from "./sharing.ts";

/** The text of each file in examples/, by name. The build fills it in. */
declare const EXAMPLES: Record<string, string>;

const OWN = "My script";
const SHARED = "Shared script";

function isSeed(text: string): boolean {
  return /^\d*$/.test(text) && BigInt(text) < 2n ** 64n;
}

export class Editor {
  private readonly form = find<HTMLFormElement>("#editor");
  private readonly choice = find<HTMLSelectElement>("#script-choice");
  private readonly seed = find<HTMLInputElement>("#seed");
  private readonly revert = find("#revert");
  private readonly undoRevert = find("#undo-revert");
  private readonly originals = new Map(
    Object.entries(EXAMPLES).map(([name, text]) => [name, { text, seed: "" }]),
  );
  private readonly field: Field;

  constructor(
    assistant: Assistant,
    private readonly notes: Notes,
    private readonly sharing: Sharing,
    shared: Script | undefined,
    run: (script: Script) => void,
    makeHandout: (script: Script, name: string) => void,
  ) {
    this.field = new Field(this.form, assistant);
    const examples = Object.keys(EXAMPLES).map((name) => new Option(name.replaceAll("_", " "), name));
    find("optgroup", this.choice).append(...examples);
    this.choice.prepend(new Option(shared ? SHARED : OWN));
    if (shared) this.originals.set(SHARED, shared);
    this.choice.value = notes.get("script") ?? "";
    this.choice.selectedIndex = Math.max(0, this.choice.selectedIndex);
    this.open();

    // Without this, the next key pressed here would replace what another tab has written.
    notes.watch((key) => key.endsWith(`.${this.choice.value}`) && this.open());
    this.choice.onchange = () => {
      notes.set("script", this.choice.value);
      this.open();
    };
    this.revert.onclick = () => this.swapIn(this.original?.text ?? "");
    this.undoRevert.onclick = () => this.swapIn(notes.get(this.key("reverted")) ?? "");
    this.field.input.addEventListener("input", () => this.keep());
    this.seed.oninput = () => this.keep();
    this.form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      run(this.seededScript());
    });
    find("#handout").onclick = () => {
      const name = this.choice.value in EXAMPLES ? this.choice.value : "handout";
      if (this.form.reportValidity()) makeHandout(this.seededScript(), name);
    };
    find("#share").onclick = () => this.form.reportValidity() && sharing.share(this.seededScript());
  }

  get text(): string {
    return this.field.text;
  }

  private get original(): Script | undefined {
    return this.originals.get(this.choice.value);
  }

  private key(note: "draft" | "seed" | "reverted"): string {
    return `${note}.${this.choice.value}`;
  }

  /** Chooses a seed if the box is empty, so that every later run and link has the same dice. */
  private seededScript(): Script {
    const seed = String(BigInt(this.seed.value.trim() || Math.floor(Math.random() * 1e6)));
    if (seed !== this.seed.value) {
      this.seed.value = seed;
      this.notes.set(this.key("seed"), seed);
    }
    return { text: this.text, seed };
  }

  private open(): void {
    this.field.text = this.notes.get(this.key("draft")) ?? this.original?.text ?? "";
    this.seed.value = this.notes.get(this.key("seed")) ?? this.original?.seed ?? "";
    this.field.input.setSelectionRange(0, 0);
    find(".sheet", this.form).scrollTop = 0;
    this.showChanges();
  }

  /** Replaces the text, and keeps any edits for Undo revert. */
  private swapIn(text: string): void {
    this.notes.set(this.key("reverted"), this.text === this.original?.text ? "" : this.text);
    this.field.text = text;
    this.keep();
    this.field.input.focus();
  }

  private keep(): void {
    this.notes.set(this.key("draft"), this.text);
    this.notes.set(this.key("seed"), this.seed.value);
    this.showChanges();
  }

  private showChanges(): void {
    this.revert.hidden = (this.original?.text ?? this.text) === this.text;
    this.undoRevert.hidden = !this.notes.get(this.key("reverted"));
    const rule = "A seed is a whole number from 0 to 2^64 - 1.";
    this.seed.setCustomValidity(isSeed(this.seed.value.trim()) ? "" : rule);
    this.sharing.withdraw();
  }
}
