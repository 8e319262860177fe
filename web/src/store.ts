// The session as the pieces of a session file: a document, then the entries of its journal.
//
// Tabs share the pieces through IndexedDB, and take turns to run statements. A write also checks that
// no other tab has written since this one read, because a page on plain HTTP has no locks.

import { release1Pieces, result, STORAGE_NAME, type Tables, transact } from "./database.ts";
import type { Bytes } from "./protocol.ts";

const MAX_BACKUPS = 10;

/** A session that another has replaced. */
export interface Backup {
  file: Blob;
  /** A few words that tell it from other backups. */
  label: string;
  time: number;
}

export interface StoreListener {
  /** Another tab has changed the stored session. */
  changedElsewhere(): void;
  backedUp(backup: Backup, reason: string): void;
  cannotKeep(error: unknown): void;
}

export class Store {
  private pieces: Bytes[] = [];
  /** How many of the pieces are stored. At zero, the next write replaces what is stored. */
  private storedCount = 0;
  /** The keys of the stored pieces, as this tab last saw them. */
  private keys: IDBValidKey[] = [];
  private readonly unwrittenBackups: Backup[] = [];
  /** Whether a statement in this tab has changed the session since it was read. */
  private hasChanges = false;
  /** The stored session, while it cannot be opened. */
  private unopened: Blob | undefined;
  private writing = Promise.resolve();
  private isWriteQueued = false;
  private isFailing = false;
  private hasAskedToPersist = false;
  private readonly tabs = new BroadcastChannel(STORAGE_NAME);

  /** Without `isKept`, the session lives in this tab's memory alone. */
  constructor(
    private readonly isKept: boolean,
    private readonly listener: StoreListener,
  ) {
    if (isKept) this.tabs.onmessage = () => listener.changedElsewhere();
  }

  file(): Blob {
    return new Blob(this.pieces);
  }

  /** Does the work while no other tab may, and waits for its writes. Aborting gives up the wait. */
  async exclusively(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    const turn = () => work().finally(() => this.writing);
    if (!this.isKept || !navigator.locks) return turn();
    await navigator.locks.request(STORAGE_NAME, { signal }, turn).catch((error) => {
      if (error !== signal.reason) throw error;
    });
  }

  /** Takes in what other tabs have stored, and says whether there was anything. */
  async refresh(): Promise<boolean> {
    await this.writing;
    if (!this.isKept || this.unopened) return false;
    try {
      const [keys, pieces] = await transact("readonly", async (tables) => {
        const keys = await result(tables.pieces.getAllKeys());
        return [keys, this.isCurrent(keys) ? [] : await result<Bytes[]>(tables.pieces.getAll())] as const;
      });
      if (pieces.length > 0) this.takeIn(keys, [...pieces]);
      else if (this.pieces.length === 0) this.pieces = await release1Pieces();
      // This stores release 1.0's session, or this tab's if the browser has emptied the storage.
      if (keys.length === 0 && this.pieces.length > 0) this.queueWrite();
      return pieces.length > 0;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  /** Starts afresh in memory, and leaves what is stored until `reset` or `load` replaces it. */
  setAside(): void {
    this.unopened = this.file();
    this.pieces = [];
  }

  /** Keeps the session as a backup, just before `reset` or `load` replaces it. */
  retire(contents: string[]): void {
    const { unopened } = this;
    this.unopened = undefined;
    if (unopened)
      this.backUp(unopened, "could not be opened", "The session that did not open is kept under Files.");
    if (contents.length > 0)
      this.backUp(this.file(), contents.join(", "), "The earlier session is kept under Files.");
  }

  /** Records a statement's change: an entry for the journal, or a whole new document. */
  record(bytes: Bytes, isEntry: boolean): void {
    this.hasChanges = true;
    if (isEntry) this.pieces.push(bytes);
    else this.rewrite(bytes);
    this.queueWrite();
    // Firefox asks the user, so this waits until there is something to keep.
    if (this.isKept && !this.hasAskedToPersist) navigator.storage?.persist();
    this.hasAskedToPersist = true;
  }

  /** Puts one document in place of all the pieces. */
  rewrite(document: Bytes): void {
    this.pieces = [document];
    this.storedCount = 0;
    this.queueWrite();
  }

  written(): Promise<void> {
    return this.writing;
  }

  /** Returns the backups, the latest first. */
  async backups(): Promise<Backup[]> {
    await this.writing;
    const read = ({ backups }: Tables) => result<Backup[]>(backups.getAll());
    const stored = this.isKept ? await transact("readonly", read).catch(() => []) : [];
    return [...stored, ...this.unwrittenBackups].reverse();
  }

  /** Whether no other tab has written. Storage that the browser has emptied is free to fill again. */
  private isCurrent(keys: IDBValidKey[]): boolean {
    return keys.length === 0 || String(keys) === String(this.keys);
  }

  private takeIn(keys: IDBValidKey[], pieces: Bytes[]): void {
    if (this.hasChanges && this.storedCount < this.pieces.length) {
      const reason = "Another tab changed the session first. This tab's version is kept under Files.";
      this.backUp(this.file(), "with changes that another tab overtook", reason);
    }
    this.keys = keys;
    this.pieces = pieces;
    this.storedCount = pieces.length;
    this.hasChanges = false;
  }

  private backUp(file: Blob, label: string, reason: string): void {
    if (!this.isKept) return;
    const backup = { file, label, time: Date.now() };
    this.unwrittenBackups.push(backup);
    this.queueWrite();
    this.listener.backedUp(backup, reason);
  }

  /** Changes that arrive during one transaction share the next. */
  private queueWrite(): void {
    if (!this.isKept || this.unopened || this.isWriteQueued) return;
    this.isWriteQueued = true;
    this.writing = this.writing.then(() => this.write()).catch((error) => this.fail(error));
  }

  /** Whatever fails to be written is tried again with the next change. */
  private async write(): Promise<void> {
    this.isWriteQueued = false;
    const { pieces, storedCount } = this;
    const [count, backups] = [pieces.length, [...this.unwrittenBackups]];
    const keys = await transact("readwrite", async (tables) => {
      await addBackups(tables.backups, backups);
      const keys = await result(tables.pieces.getAllKeys());
      if (!this.isCurrent(keys)) return undefined;
      const from = keys.length > 0 ? storedCount : 0;
      if (from === 0) tables.pieces.clear();
      for (const piece of pieces.slice(from, count)) tables.pieces.add(piece);
      return result(tables.pieces.getAllKeys());
    });
    this.isFailing = false;
    this.unwrittenBackups.splice(0, backups.length);
    if (!keys) return this.listener.changedElsewhere();
    this.keys = keys;
    if (pieces === this.pieces) this.storedCount = count;
    this.tabs.postMessage(null);
  }

  private fail(error: unknown): void {
    if (!this.isFailing) this.listener.cannotKeep(error);
    this.isFailing = true;
  }
}

async function addBackups(table: IDBObjectStore, backups: Backup[]): Promise<void> {
  if (backups.length === 0) return;
  for (const backup of backups) table.add(backup);
  for (const key of (await result(table.getAllKeys())).slice(0, -MAX_BACKUPS)) table.delete(key);
}
