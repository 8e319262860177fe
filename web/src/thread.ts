// A worker that serves one request at a time. It starts when needed, and is ended to stop its work.

import type { Message, Order, Request, View } from "./protocol.ts";

/** The bundled text of worker.ts, so that a new worker needs no network. The build fills it in. */
declare const WORKER_SOURCE: string;

const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export type Outcome =
  { kind: "done"; view: View } | { kind: "abandoned"; reason: string } | { kind: "stopped" };

export class Thread {
  private worker: Worker | undefined;
  private settle: ((outcome: Outcome) => void) | undefined;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly files: Map<string, Blob>,
  ) {}

  /** A worker holds its session for as long as it lives. */
  get isAlive(): boolean {
    return this.worker !== undefined;
  }

  /** The worker lives on only if the outcome is "done". */
  exchange(request: Request, body: Order["body"], receive: (message: Message) => void): Promise<Outcome> {
    this.worker ??= new Worker(WORKER_URL);
    const worker = this.worker;
    return new Promise((resolve, reject) => {
      const settle = (outcome: Outcome) => {
        this.settle = undefined;
        worker.onmessage = null;
        if (outcome.kind !== "done") this.end();
        resolve(outcome);
      };
      this.settle = settle;
      worker.onerror = () => {
        reject("the browser did not start the page's worker");
        this.end();
      };
      worker.onmessage = ({ data }: MessageEvent<Message>) =>
        data.kind === "done" || data.kind === "abandoned" ? settle(data) : receive(data);
      worker.postMessage({ module: this.module, request, body, files: this.files } satisfies Order);
    });
  }

  /** Ends the worker if it is serving a request. */
  stop(): void {
    this.settle?.({ kind: "stopped" });
  }

  end(): void {
    this.stop();
    this.worker?.terminate();
    this.worker = undefined;
  }
}
