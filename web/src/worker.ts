// Runs statements off the main thread. It cannot be interrupted, so the page ends it to stop one.

import { type Core, decode, instantiate } from "./core.ts";
import type { Header, Message, Order } from "./protocol.ts";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

const PROGRESS_INTERVAL_MS = 100;

let core: Core | undefined;
let files = new Map<string, Blob>();
let panic: { text: string; place: string | null } | undefined;
let reportedAt = 0;

function post(header: Header): void {
  postMessage({ ...header, body: new Uint8Array() });
}

function bytesOf(blob: Blob) {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
}

function receive(message: Message): void {
  if (message.kind === "panic") {
    panic = { text: decode(message.body), place: message.place };
    return;
  }
  if (message.kind === "file") files.set(message.name, new Blob([message.body]));
  postMessage(message, { transfer: [message.body.buffer] });
}

function progress(done: number): void {
  const now = performance.now();
  if (now - reportedAt < PROGRESS_INTERVAL_MS) return;
  reportedAt = now;
  post({ kind: "progress", done });
}

function read(name: string, offset: number, length: number): Uint8Array {
  const file = files.get(name);
  if (!file) throw new Error(`${name} is gone`);
  return bytesOf(file.slice(offset, offset + length));
}

function explain(error: unknown): string {
  const text = panic?.text ?? String(error);
  if (!panic && /call stack|recursion/i.test(text)) return "the calls nest too deep for the browser's stack";
  // When an allocation fails, Rust traps without a panic, and libraries panic in their own words.
  const isOutOfMemory = /memory$|alloc|capacity overflow/i.test(text) || (!panic && /unreachable/.test(text));
  if (isOutOfMemory) return "out of memory: the page has at most 1 GiB";
  return `primeplay has a bug: ${text}${panic?.place ? `, at ${panic.place}` : ""}`;
}

addEventListener("message", async ({ data }: MessageEvent<Order>) => {
  try {
    core ??= await instantiate(data.module, { receive, progress, read });
    files = data.files;
    core(data.request, typeof data.body === "string" ? data.body : bytesOf(data.body));
  } catch (error) {
    post({ kind: "abandoned", reason: explain(error) });
  }
});
