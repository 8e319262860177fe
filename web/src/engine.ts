// Has a worker run statements, one job after another. Whatever ends a worker, the next one starts
// from the session after the last statement that finished.

import type { Message, Order, Piece, Request, View } from "./protocol.ts";
import type { Store } from "./store.ts";

export interface Listener {
  show(message: Message): void;
  update(view: View): void;
  setBusy(isBusy: boolean): void;
  stopped(): void;
  failed(reason: string): void;
  /** The stored session cannot be opened. */
  refused(reason: string, file: Blob): void;
}

type Outcome = { kind: "done"; view: View } | { kind: "abandoned"; reason: string } | { kind: "stopped" };

export class Engine {
  private worker: Worker | undefined;
  private settle: ((outcome: Outcome) => void) | undefined;
  private queue = Promise.resolve();
  private jobs = 0;
  /** A job that was queued before the latest stop is dropped. */
  private stops = 0;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly store: Store,
    private readonly files: Map<string, Blob>,
    private readonly listener: Listener,
  ) {}

  /** With a width in characters it runs as at a terminal, and without as a script. */
  run(text: string, width: number | null): Promise<void> {
    const stops = this.stops;
    return this.enqueue(async () => {
      if (stops !== this.stops || !(await this.prepare()) || stops !== this.stops) return;
      const outcome = await this.exchange({ kind: "run", width, files: [...this.files.keys()] }, text);
      if (outcome.kind === "abandoned") this.listener.failed(outcome.reason);
      if (outcome.kind !== "done") await this.prepare();
    });
  }

  /** Shows the session as it is stored now. */
  refresh(): Promise<void> {
    return this.enqueue(() => this.prepare());
  }

  /** Goes on with an empty session. Only for one that is not persisted. */
  forget(): void {
    this.enqueue(() => this.exchange({ kind: "restore" }, ""));
  }

  /** A question is no part of the session, so restoring that ends it. */
  endQuestions(): void {
    this.enqueue(() => this.exchange({ kind: "restore" }, this.store.file()));
  }

  stop(): void {
    if (this.jobs === 0) return;
    this.stops += 1;
    this.settle?.({ kind: "stopped" });
    this.listener.stopped();
  }

  private enqueue(job: () => Promise<unknown>): Promise<void> {
    if (this.jobs++ === 0) this.listener.setBusy(true);
    this.queue = this.queue
      .then(job)
      .catch((error) => this.listener.failed(String(error)))
      .then(() => this.store.written())
      .then(() => {
        if (--this.jobs === 0) this.listener.setBusy(false);
      });
    return this.queue;
  }

  /** Says whether a worker now has the stored session. */
  private async prepare(): Promise<boolean> {
    if (!(await this.store.refresh()) && this.worker) return true;
    const file = this.store.file();
    const outcome = await this.exchange({ kind: "restore" }, file);
    if (outcome.kind !== "abandoned") return outcome.kind === "done";
    if (file.size === 0) throw outcome.reason;
    this.store.setAside();
    this.listener.refused(outcome.reason, file);
    return this.prepare();
  }

  private exchange(request: Request, body: Order["body"]): Promise<Outcome> {
    this.worker ??= new Worker(new URL("worker.js", import.meta.url));
    const worker = this.worker;
    return new Promise((resolve, reject) => {
      const end = (keepsWorker: boolean) => {
        this.settle = undefined;
        worker.onmessage = null;
        if (keepsWorker) return;
        worker.terminate();
        this.worker = undefined;
      };
      const settle = (outcome: Outcome) => {
        end(outcome.kind === "done");
        resolve(outcome);
        if (outcome.kind === "done") this.listener.update(outcome.view);
      };
      const record = (kind: Piece, { body }: Message) => this.store.record(kind, body);
      this.settle = settle;
      worker.onerror = () => {
        end(false);
        reject("the page's worker did not start; check the connection");
      };
      worker.onmessage = ({ data }: MessageEvent<Message>) => {
        switch (data.kind) {
          case "done":
          case "abandoned":
            return settle(data);
          case "document":
            // Only a statement may replace what another tab has stored meanwhile.
            return record(request.kind === "run" ? "document" : "compacted", data);
          case "change":
          case "compacted":
            return record(data.kind, data);
          default:
            return this.listener.show(data);
        }
      };
      worker.postMessage({ module: this.module, request, body, files: this.files } satisfies Order);
    });
  }
}
