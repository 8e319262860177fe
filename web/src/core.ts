// One instance of the WebAssembly module. src/base/browser.rs in the crate declares its imports.

import type { Bytes, Header, Message, Request } from "./protocol.ts";

export interface Host {
  receive(message: Message): void;
  progress?(done: number): void;
  /** Throws if the file cannot be read. */
  read?(name: string, offset: number, length: number): Uint8Array;
}

export type Core = (request: Request, body: Bytes | string) => void;

interface Exports {
  memory: WebAssembly.Memory;
  reserve(bytes: number): number;
  serve(headerLength: number): void;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export async function instantiate(module: WebAssembly.Module, host: Host): Promise<Core> {
  // Growing the memory detaches its buffer, so no view of it is kept.
  const at = (start: number, length: number) => new Uint8Array(exports.memory.buffer, start, length);
  const page = {
    milliseconds: () => performance.now(),
    entropy: () => crypto.getRandomValues(new BigUint64Array(1))[0],
    progress: (done: number) => host.progress?.(done),
    deliver(header: number, headerLength: number, body: number, bodyLength: number) {
      const fields: Header = JSON.parse(decode(at(header, headerLength)));
      host.receive({ ...fields, body: at(body, bodyLength).slice() });
    },
    read_file(name: number, nameLength: number, offset: number, to: number, length: number) {
      try {
        const bytes = host.read?.(decode(at(name, nameLength)), offset, length) ?? [];
        at(to, length).set(bytes);
        return bytes.length;
      } catch {
        return -1;
      }
    },
  };
  const exports = (await WebAssembly.instantiate(module, { page })).exports as unknown as Exports;
  return (request, body) => {
    const header = encoder.encode(JSON.stringify(request));
    const bytes = typeof body === "string" ? encoder.encode(body) : body;
    const start = exports.reserve(header.length + bytes.length);
    at(start, header.length).set(header);
    at(start + header.length, bytes.length).set(bytes);
    exports.serve(header.length);
  };
}
