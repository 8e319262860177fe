// The editor for whole scripts. Each of them, an example too, keeps its own draft.

import type { Assistant } from "./assistant.ts";
import { find } from "./dom.ts";
import { Field } from "./field.ts";
import { linkTo, type Script } from "./link.ts";
import type { Notes } from "./notes.ts";

/** The text of each file in examples/, by name. The build fills it in. */
declare const EXAMPLES: Record<string, string>;

const OWN = "My script";
const SHARED = "Shared script";

export class Editor {
  private readonly form = find<HTMLFormElement>("#editor");
  private readonly choice = find<HTMLSelectElement>("#script-choice");
  private readonly seed = find<HTMLInputElement>("#seed");
  private readonly revert = find("#revert");
  private readonly link = find<HTMLInputElement>("#link");
  private readonly linkStatus = find("#link-status");
  private readonly originals = new Map(Object.entries(EXAMPLES));
  private readonly field: Field;

  constructor(
    assistant: Assistant,
    private readonly notes: Notes,
    shared: Script | undefined,
    run: (script: Script) => void,
  ) {
    this.field = new Field(this.form, assistant);
    const examples = Object.keys(EXAMPLES).map((name) => new Option(name.replaceAll("_", " "), name));
    find("optgroup", this.choice).append(...examples);
    this.choice.prepend(new Option(shared ? SHARED : OWN));
    if (shared) this.originals.set(SHARED, shared.text);
    this.seed.value = shared?.seed ?? "";
    this.choice.value = notes.get("script") ?? "";
    this.choice.selectedIndex = Math.max(0, this.choice.selectedIndex);
    this.open();

    // Otherwise the next key pressed here would replace what another tab has written.
    notes.watch((key) => key === this.draftKey && this.open());
    this.choice.onchange = () => {
      notes.set("script", this.choice.value);
      this.open();
    };
    this.revert.onclick = () => {
      this.field.text = this.original ?? "";
      this.keep();
      this.field.input.focus();
    };
    this.field.input.addEventListener("input", () => this.keep());
    this.seed.oninput = () => this.showChanges();
    this.form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      run(this.script);
    });
    find("#share").onclick = () => this.share();
  }

  get script(): Script {
    return { text: this.field.text, seed: this.seed.value };
  }

  private get original(): string | undefined {
    return this.originals.get(this.choice.value);
  }

  private get draftKey(): string {
    return `draft.${this.choice.value}`;
  }

  private open(): void {
    this.field.text = this.notes.get(this.draftKey) ?? this.original ?? "";
    this.field.input.setSelectionRange(0, 0);
    find(".sheet", this.form).scrollTop = 0;
    this.showChanges();
  }

  private keep(): void {
    this.notes.set(this.draftKey, this.field.text);
    this.showChanges();
  }

  private showChanges(): void {
    this.revert.hidden = (this.original ?? this.field.text) === this.field.text;
    this.link.hidden = true;
    this.linkStatus.textContent = "";
  }

  private async share(): Promise<void> {
    if (!this.form.reportValidity()) return;
    // Without a seed, whoever opens the link would get other dice.
    this.seed.value ||= String(Math.floor(Math.random() * 1e6));
    this.link.value = linkTo(this.script);
    this.link.hidden = false;
    this.link.select();
    try {
      await navigator.clipboard.writeText(this.link.value);
      this.linkStatus.textContent = "Link copied. It carries the script and its seed.";
    } catch {
      this.linkStatus.textContent = "Copy this link. It carries the script and its seed.";
    }
  }
}
