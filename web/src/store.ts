// The session as the pieces of a session file: a document, then the entries of its journal.
//
// Tabs share it through IndexedDB without a lock. An entry holds only the names that one statement
// set, so the entries of two tabs add up, and a tab reads the file again when it has others' keys.

import type { Bytes, Piece } from "./protocol.ts";

const PIECES = "pieces";

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function committed(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
  });
}

export class Store {
  private pieces: Bytes[] = [];
  private database: IDBDatabase | undefined;
  /** Of the stored pieces that this tab has read or written. */
  private keys: IDBValidKey[] = [];
  private unwritten: [Piece, Bytes][] = [];
  private writing = Promise.resolve();
  private isSetAside = false;

  constructor(private readonly warn: (message: string) => void) {}

  /** Until this is called, the session lives in this tab's memory alone. */
  async persist(): Promise<void> {
    try {
      const opening = indexedDB.open("primeplay");
      opening.onupgradeneeded = () => opening.result.createObjectStore(PIECES, { autoIncrement: true });
      this.database = await result(opening);
    } catch (error) {
      this.giveUp(error);
    }
  }

  file(): Blob {
    return new Blob(this.pieces);
  }

  /** Starts afresh in memory, and leaves what is stored until a whole session replaces it. */
  setAside(): void {
    this.pieces = [];
    this.isSetAside = true;
  }

  /** Takes in what other tabs have stored, and says whether there was anything. */
  async refresh(): Promise<boolean> {
    await this.written();
    if (!this.database || this.isSetAside) return false;
    try {
      const table = this.database.transaction(PIECES).objectStore(PIECES);
      const keys = await result(table.getAllKeys());
      if (this.knows(keys)) return false;
      this.pieces = await result(table.getAll());
      this.keys = keys;
      return true;
    } catch (error) {
      this.giveUp(error);
      return false;
    }
  }

  record(kind: Piece, bytes: Bytes): void {
    if (kind === "change") this.pieces.push(bytes);
    else this.pieces = [bytes];
    if (kind === "document") this.isSetAside = false;
    if (!this.database || this.isSetAside) return;
    // Those that come during a transaction share the next.
    if (this.unwritten.push([kind, bytes]) === 1) {
      this.writing = this.writing.then(() => this.write()).catch((error) => this.giveUp(error));
    }
  }

  written(): Promise<void> {
    return this.writing;
  }

  private knows(keys: IDBValidKey[]): boolean {
    return keys.length === this.keys.length && keys.every((key, index) => key === this.keys[index]);
  }

  private async write(): Promise<void> {
    const batch = this.unwritten.splice(0);
    if (!this.database) return;
    const table = this.database.transaction(PIECES, "readwrite").objectStore(PIECES);
    const add = async () => {
      for (const [kind, bytes] of batch) {
        if (kind === "compacted" && !this.knows(await result(table.getAllKeys()))) continue;
        if (kind !== "change") {
          table.clear();
          this.keys = [];
        }
        this.keys.push(await result(table.add(bytes)));
      }
    };
    await Promise.all([committed(table.transaction), add()]);
  }

  private giveUp(error: unknown): void {
    this.database = undefined;
    this.warn(`The browser cannot keep this session (${error}). Save it from Files before you leave.`);
  }
}
