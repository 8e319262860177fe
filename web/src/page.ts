// Connects the page's parts to one another.

import type { Assistant } from "./assistant.ts";
import { decode } from "./core.ts";
import { find, html } from "./dom.ts";
import { Editor } from "./editor.ts";
import { Engine, type Job, type Listener } from "./engine.ts";
import { connectFiles } from "./files.ts";
import { GamePanel } from "./games/panel.ts";
import { Handout } from "./handout.ts";
import { connectKeys } from "./keys.ts";
import type { Linked, Script } from "./link.ts";
import { Notes } from "./notes.ts";
import { connectPanes, showPane } from "./panes.ts";
import { Progress } from "./progress.ts";
import { Prompt } from "./prompt.ts";
import type { GameKind, Message, View } from "./protocol.ts";
import { Sharing } from "./sharing.ts";
import { type Backup, Store, type StoreListener } from "./store.ts";
import { Thread } from "./thread.ts";
import { Transcript } from "./transcript.ts";

const SESSION_FILE = "session.json";

function describe({ text, width, handout }: Job): string {
  if (handout) return "the handout";
  return width === null ? "the script" : text;
}

export class Page implements Listener, StoreListener {
  private readonly transcript: Transcript;
  private readonly progress = new Progress();
  private readonly games = new GamePanel((statement) => this.sendMove(statement));
  private readonly handout: Handout;
  private readonly prompt: Prompt;
  private readonly editor: Editor;
  private readonly store: Store;
  private readonly engine: Engine;
  /** What the running statement has found, for a user who stops it. */
  private findings = "";
  /** Set while the menu saves the session. That starts a download, where `save` only offers one. */
  private isSaving = false;
  private isAsking = false;

  /** With a `shared` script, no session or draft that the browser keeps is read or written. */
  constructor(
    module: WebAssembly.Module,
    private readonly assistant: Assistant,
    private readonly files: Map<string, Blob>,
    private readonly shared: Linked | undefined,
  ) {
    const notes = new Notes(!shared);
    this.transcript = new Transcript(assistant);
    this.handout = new Handout(this.transcript);
    this.store = new Store(!shared, this);
    this.engine = new Engine(new Thread(module, files), this.store, files, this);
    // In a game, a bare Enter is answered with the moves.
    this.prompt = new Prompt(assistant, notes, (text) => (text || this.games.isAnyInPlay) && this.send(text));
    this.editor = new Editor(
      assistant,
      notes,
      new Sharing(module),
      shared,
      (it) => this.runScript(it),
      (it, name) => this.makeHandout(it, name),
    );
  }

  async start(): Promise<void> {
    if (this.shared) showPane("editor");
    find("#visiting").hidden = !this.shared;
    find("#welcome").hidden = !!this.shared;
    find("#link-problem").textContent = this.shared?.problem ?? "";
    this.connect();
    await this.engine.refresh();
    if (this.games.isLatestInPlay) showPane("games");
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
      script: () => this.editor.text,
      backups: () => this.store.backups(),
      bringBack: (backup) => this.bringBack(backup),
    });
    const endQuestions = () => this.isAsking && this.engine.endQuestions();
    connectKeys({
      interrupt: () => {
        this.engine.stop();
        endQuestions();
      },
      escape: () => {
        if (this.progress.isShown) this.engine.stop();
        endQuestions();
      },
      clear: () => this.transcript.clear(),
      typeAtPrompt: () => find("#statement").focus(),
    });
    document.addEventListener("click", ({ target }) => {
      const button = (target as Element).closest<HTMLElement>("[data-send], [data-play]");
      if (button && button.ariaDisabled !== "true") this.press(button);
    });
    find("#scroller").onclick = ({ target }) => {
      const isControl = (target as Element).closest("a, button, details");
      if (!isControl && getSelection()?.isCollapsed) this.prompt.focus();
    };
    find("#clear").onclick = () => this.transcript.clear();
    find("#stop").onclick = () => {
      this.engine.stop();
      this.prompt.focus();
    };
    // A tab that was suspended may have missed another tab's message.
    addEventListener("focus", () => this.engine.refresh());
  }

  /** Sends a button's statement. A button for a game that is in play only shows that game. */
  private press(button: HTMLElement): void {
    const game = button.dataset.play as GameKind | undefined;
    if (game && this.games.isInPlay(game)) {
      this.games.show(game);
      showPane("games");
      return;
    }
    const statement = game ? `play ${game}` : button.dataset.send || button.textContent;
    if (game || button.closest("#games")) this.sendMove(statement);
    else this.send(statement);
    if (!button.closest("#welcome")) return;
    this.prompt.remember(statement);
    this.prompt.focus();
  }

  private send(text: string, isWanted?: () => boolean): Promise<void> {
    this.transcript.follow();
    return this.engine.run({ text, width: this.transcript.width, isWanted });
  }

  /** Sends a control's statement, to run only if the games are still as the player saw them. */
  private sendMove(text: string): void {
    const seen = this.games.state;
    this.send(text, () => {
      const isSame = this.games.state === seen;
      if (!isSame) this.transcript.notice("advice", `Not run, since the game has moved on: ${text}`);
      return isSame;
    });
  }

  private runScript({ text, seed }: Script): void {
    if (this.shared) {
      // A shared script gives the same transcript every time, and the same dice at the prompt after it.
      this.engine.forget();
      this.send(`seed ${seed}`);
    }
    this.transcript.follow();
    this.engine.run({ text, width: null, seed });
  }

  private makeHandout({ text, seed }: Script, name: string): void {
    this.transcript.follow();
    this.engine.run({ text, width: null, seed, handout: name, isWanted: () => this.handout.begin() });
  }

  private bringBack({ file, time }: Backup): void {
    const name = `backup-${time}.json`;
    this.files.set(name, file);
    this.send(`load "${name}"`);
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
      case "diagnostic":
        this.transcript.diagnostic(decode(message.body));
        break;
      case "picture":
        this.transcript.picture(message, message.body);
        break;
      case "file": {
        const file = new Blob([message.body], { type: "application/json" });
        this.files.set(message.name, file);
        const link = this.transcript.file(file, message.name);
        if (this.isSaving && message.name === SESSION_FILE) link.click();
        break;
      }
      case "enclosure":
        this.handout.enclose(message.name, message.body);
        break;
      case "handout":
        this.handout.deliver(message.name, message.body, message.failures);
        break;
      case "no-handout":
        this.failed(message.reason);
        break;
      case "deal":
      case "replacement":
        this.games.pig.clearDice();
        break;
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

  update(view: View, job?: Job): void {
    this.isAsking = view.isAsking;
    this.prompt.label = view.prompt;
    this.assistant.vocabulary = view.vocabulary;
    // Neither a script's games nor another tab's take the editor's place.
    if (this.games.update(view) && job?.width) showPane("games");
  }

  setBusy(isBusy: boolean): void {
    this.progress.setBusy(isBusy);
  }

  setWaiting(jobs: Job[]): void {
    this.progress.listWaiting(jobs.map(describe));
  }

  setWaitingForTab(isWaiting: boolean): void {
    this.findings = "";
    this.progress.begin(isWaiting ? "waiting for the work in another tab" : "");
  }

  stopped(dropped: Job[]): void {
    this.transcript.notice("advice", "Stopped. The session is as it was.");
    if (this.findings) this.transcript.notice("advice", `help: ${this.findings}`);
    for (const job of dropped) this.transcript.notice("advice", `Not run: ${describe(job)}`);
  }

  failed(reason: string): void {
    this.transcript.notice("bad", `error: ${reason}. The session is as it was.`);
  }

  refused(reason: string, file: Blob): void {
    const advice = "It is left alone, and this one is not kept, until you `reset` or open a session.";
    this.transcript.notice("bad", `error: ${reason}. ${advice}`);
    this.transcript.file(file, SESSION_FILE);
  }

  changedElsewhere(): void {
    this.engine.refresh();
  }

  backedUp(backup: Backup, reason: string): void {
    const button = html("button", { type: "button" }, "Bring it back");
    button.onclick = () => this.bringBack(backup);
    this.transcript.notice("quiet", `${reason} `, button);
  }

  cannotKeep(error: unknown): void {
    const advice = "Save it from Files before you leave.";
    this.transcript.notice("advice", `The browser cannot keep this session (${error}). ${advice}`);
  }
}
