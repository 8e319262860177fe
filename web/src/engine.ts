// Runs statements in a worker, one job after another. Whatever ends a worker, the next one starts
// from the session as it was after the last statement that finished.

import type { Message, Order, Request, View } from "./protocol.ts";
import type { Store } from "./store.ts";
import type { Outcome, Thread } from "./thread.ts";

export interface Job {
  text: string;
  /** With a width in characters the text runs as at a terminal, and without as a script. */
  width: number | null;
  seed?: string;
  /** With this name, the text runs in a session of its own, and makes a handout. */
  handout?: string;
  /** Asked just before the job runs, once the view is up to date. */
  isWanted?(): boolean;
}

export interface Listener {
  show(message: Message): void;
  /** `job` is the one that led to this view, unless the session has only been restored. */
  update(view: View, job?: Job): void;
  setBusy(isBusy: boolean): void;
  setWaiting(jobs: Job[]): void;
  setWaitingForTab(isWaiting: boolean): void;
  stopped(dropped: Job[]): void;
  failed(reason: string): void;
  /** The stored session cannot be opened. */
  refused(reason: string, file: Blob): void;
}

export class Engine {
  private queue = Promise.resolve();
  private queueLength = 0;
  private waiting: Job[] = [];
  private isRefreshQueued = false;
  /** Stop aborts this, which drops every job that was queued before. */
  private stopper = new AbortController();

  constructor(
    private readonly thread: Thread,
    private readonly store: Store,
    private readonly files: Map<string, Blob>,
    private readonly listener: Listener,
  ) {}

  run(job: Job): Promise<void> {
    const { signal } = this.stopper;
    const stopWaiting = () => this.setWaiting(this.waiting.filter((other) => other !== job));
    this.setWaiting([...this.waiting, job]);
    return this.enqueue(() => {
      this.listener.setWaitingForTab(true);
      const turn = this.store.exclusively(signal, async () => {
        this.listener.setWaitingForTab(false);
        if (signal.aborted || !(await this.prepare()) || signal.aborted) return;
        stopWaiting();
        if (job.isWanted?.() ?? true) await this.execute(job);
      });
      return turn.finally(stopWaiting);
    });
  }

  /** Shows the session as it is stored now. */
  refresh(): Promise<void> {
    if (this.isRefreshQueued) return this.queue;
    this.isRefreshQueued = true;
    return this.enqueue(() => {
      this.isRefreshQueued = false;
      return this.prepare();
    });
  }

  /** Goes on with an empty session. Use it only on a session that the browser does not keep. */
  forget(): void {
    this.enqueue(() => this.restore(""));
  }

  /** Ends the questions of `fire` by restoring the session, which does not hold them. */
  endQuestions(): void {
    this.enqueue(() => this.restore(this.store.file()));
  }

  stop(): void {
    if (this.queueLength === 0) return;
    this.stopper.abort();
    this.stopper = new AbortController();
    this.thread.stop();
    this.listener.stopped(this.waiting);
    this.setWaiting([]);
  }

  private setWaiting(jobs: Job[]): void {
    this.waiting = jobs;
    this.listener.setWaiting(jobs);
  }

  private enqueue(work: () => Promise<unknown>): Promise<void> {
    if (this.queueLength++ === 0) this.listener.setBusy(true);
    this.queue = this.queue
      .then(work)
      .catch((error) => this.listener.failed(String(error)))
      .then(() => this.store.written())
      .then(() => {
        if (--this.queueLength === 0) this.listener.setBusy(false);
      });
    return this.queue;
  }

  /** Gives a worker the stored session, unless it has it. Returns false if the user stops that. */
  private async prepare(): Promise<boolean> {
    if (!(await this.store.refresh()) && this.thread.isAlive) return true;
    const file = this.store.file();
    const outcome = await this.restore(file);
    if (outcome.kind !== "abandoned") return outcome.kind === "done";
    if (file.size === 0) throw outcome.reason;
    this.store.setAside();
    this.listener.refused(outcome.reason, file);
    return this.prepare();
  }

  private async restore(file: Order["body"]): Promise<Outcome> {
    const outcome = await this.thread.exchange({ kind: "restore" }, file, ({ kind, body }) => {
      if (kind === "compacted") this.store.rewrite(body);
    });
    if (outcome.kind === "done") this.listener.update(outcome.view);
    return outcome;
  }

  private async execute(job: Job): Promise<void> {
    const { width, seed, handout } = job;
    const files = [...this.files.keys()];
    const request: Request = handout
      ? { kind: "handout", name: handout, seed: seed ?? "0", files }
      : { kind: "run", width, seed, files };
    const outcome = await this.thread.exchange(request, job.text, (message) => {
      const { kind, body } = message;
      if (kind === "replacement") this.store.retire(message.before);
      if (kind === "replacement" || kind === "compacted" || kind === "change") {
        this.store.record(body, kind === "change");
      }
      this.listener.show(message);
    });
    if (outcome.kind === "done") return this.listener.update(outcome.view, job);
    if (outcome.kind === "abandoned") this.listener.failed(outcome.reason);
    await this.prepare();
  }
}
