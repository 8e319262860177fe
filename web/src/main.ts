// Starts the page, and connects its parts.

import { Assistant } from "./assistant.ts";
import { decode } from "./core.ts";
import { find } from "./dom.ts";
import { Editor } from "./editor.ts";
import { Engine, type Listener } from "./engine.ts";
import { connectFiles } from "./files.ts";
import { GamePanel } from "./games/panel.ts";
import { linkedScript, type Script } from "./link.ts";
import { Notes } from "./notes.ts";
import { connectPanes, showPane } from "./panes.ts";
import { Progress } from "./progress.ts";
import { Prompt } from "./prompt.ts";
import type { Message, View } from "./protocol.ts";
import { Store } from "./store.ts";
import { Transcript } from "./transcript.ts";

const SESSION_FILE = "session.json";

class Page implements Listener {
  private readonly transcript: Transcript;
  private readonly progress = new Progress();
  private readonly games = new GamePanel((statement) => this.send(statement));
  private readonly prompt: Prompt;
  private readonly editor: Editor;
  private readonly store: Store;
  private readonly engine: Engine;
  /** A script's games leave the editor in view. */
  private isRunningScript = false;
  /** What the running statement has found, for a user who stops it. */
  private findings = "";
  /** Only the menu starts a download; a statement just offers one. */
  private isSaving = false;
  private isAsking = false;

  /** With a `shared` script, nothing that the browser keeps is read or written. */
  constructor(
    module: WebAssembly.Module,
    private readonly assistant: Assistant,
    private readonly files: Map<string, Blob>,
    private readonly shared: Script | undefined,
  ) {
    const notes = new Notes(!shared);
    this.transcript = new Transcript(assistant);
    this.store = new Store((warning) => this.transcript.notice("advice", warning));
    this.engine = new Engine(module, this.store, files, this);
    this.prompt = new Prompt(assistant, notes, (text) => this.send(text));
    this.editor = new Editor(assistant, notes, shared, (script) => this.runScript(script));
  }

  async start(): Promise<void> {
    if (this.shared) showPane("editor");
    else await this.store.persist();
    find("#visiting").hidden = !this.shared;
    find("#welcome").hidden = !!this.shared;
    this.connect();
    await this.engine.refresh();
    document.body.inert = false;
    if (this.shared) find("#editor .primary").focus();
    else this.prompt.focus();
  }

  private connect(): void {
    connectPanes();
    connectFiles(this.files, {
      saveSession: async () => {
        this.isSaving = true;
        await this.send(`save "${SESSION_FILE}"`);
        this.isSaving = false;
      },
      openSession: (name) => this.send(`load "${name}"`),
      addedData: (names) => {
        this.transcript.notice("quiet", `Added ${names.join(", ")}. Files stay on this device.`);
        this.prompt.offer(`read("${names[0]}")`);
      },
      script: () => this.editor.script.text,
    });
    document.addEventListener("click", ({ target }) => {
      const button = (target as Element).closest<HTMLElement>("[data-send]");
      if (!button || button.ariaDisabled === "true") return;
      const statement = button.dataset.send || button.textContent;
      this.send(statement);
      if (!button.closest("#welcome")) return;
      this.prompt.remember(statement);
      this.prompt.focus();
    });
    find("#stop").onclick = () => {
      this.engine.stop();
      this.prompt.focus();
    };
    document.addEventListener("keydown", ({ key, ctrlKey }) => {
      const isInterrupt = ctrlKey && key === "c" && !String(getSelection());
      // With a menu open, Escape only closes it.
      const isEscape = key === "Escape" && !document.querySelector(":popover-open");
      if (isInterrupt || (isEscape && !find("#working").hidden)) this.engine.stop();
      if ((isInterrupt || isEscape) && this.isAsking) this.engine.endQuestions();
    });
    // Another tab may have moved the session on.
    addEventListener("focus", () => this.engine.refresh());
    addEventListener("hashchange", () => location.reload());
  }

  private send(text: string): Promise<void> {
    this.transcript.follow();
    return this.engine.run(text, this.transcript.width);
  }

  private async runScript({ text, seed }: Script): Promise<void> {
    this.transcript.follow();
    this.isRunningScript = true;
    // A shared script gives the same transcript every time.
    if (this.shared) this.engine.forget();
    if (seed) this.engine.run(`seed ${seed}`, this.transcript.width);
    await this.engine.run(text, null);
    this.isRunningScript = false;
  }

  show(message: Message): void {
    switch (message.kind) {
      case "statement":
        this.progress.begin();
        this.findings = "";
        this.transcript.statement(decode(message.body));
        break;
      case "text":
        this.transcript.text(decode(message.body));
        break;
      case "picture": {
        const svg = new Blob([message.body], { type: "image/svg+xml" });
        this.transcript.picture(svg, message.name ?? "plot.svg", message.title, message.text);
        break;
      }
      case "file": {
        const file = new Blob([message.body], { type: "application/json" });
        this.files.set(message.name, file);
        const link = this.transcript.file(file, message.name);
        if (this.isSaving && message.name === SESSION_FILE) link.click();
        break;
      }
      case "deal":
      case "dice":
        this.games.pig.roll(message);
        break;
      case "progress":
        this.progress.report(message.done);
        break;
      case "stage":
        this.progress.enter(message.name);
        this.findings = message.findings;
    }
  }

  update({ prompt, isAsking, vocabulary, game }: View): void {
    this.isAsking = isAsking;
    this.prompt.label = prompt;
    this.assistant.vocabulary = vocabulary;
    // A game that ended before this visit is not worth the room.
    const isOld = document.body.inert && game?.isOver;
    if (this.games.update(game) && !this.isRunningScript && !isOld) showPane("games");
  }

  setBusy(isBusy: boolean): void {
    this.progress.setBusy(isBusy);
  }

  stopped(): void {
    this.transcript.notice("advice", "Stopped. The session is as it was.");
    if (this.findings) this.transcript.notice("advice", `help: ${this.findings}`);
  }

  failed(reason: string): void {
    this.transcript.notice("bad", `error: ${reason}. The session is as it was.`);
  }

  refused(reason: string, file: Blob): void {
    const advice = "It is left alone, and this one is not kept, until you `reset` or open a session.";
    this.transcript.notice("bad", `error: ${reason}. ${advice}`);
    this.transcript.file(file, SESSION_FILE);
  }
}

async function start(): Promise<void> {
  const response = await fetch(new URL("primeplay.wasm", import.meta.url));
  const module = await WebAssembly.compile(await response.arrayBuffer());
  const files = new Map<string, Blob>();
  await new Page(module, await Assistant.start(module, files), files, linkedScript()).start();
}

document.body.inert = true;
start().then(
  () => find("#loading").remove(),
  (error) => {
    document.body.inert = false;
    find("#loading").textContent =
      `primeplay could not start. It needs a browser from 2024 or later. ${error}`;
  },
);
