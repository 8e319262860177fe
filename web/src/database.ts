// Transactions on the page's IndexedDB database.

import type { Bytes } from "./protocol.ts";

/** Browsers share storage across an origin, so each copy of the page names its own by its path. */
export const STORAGE_NAME = `primeplay:${new URL(".", location.href).pathname}`;
/** Release 1.0 kept the session in a database of this name, whatever its path. */
const RELEASE_1_NAME = "primeplay";
const TABLES = ["pieces", "backups"];

export interface Tables {
  pieces: IDBObjectStore;
  backups: IDBObjectStore;
}

export function result<T>(request: IDBRequest<T>): Promise<T> {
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

/** Each transaction has a connection of its own, since a browser may close one that is left open. */
export async function transact<T>(
  mode: IDBTransactionMode,
  work: (tables: Tables) => Promise<T>,
): Promise<T> {
  const opening = indexedDB.open(STORAGE_NAME);
  opening.onupgradeneeded = () => {
    for (const table of TABLES) opening.result.createObjectStore(table, { autoIncrement: true });
  };
  const database = await result(opening);
  const transaction = database.transaction(TABLES, mode);
  // The connection closes only once the transaction has ended.
  database.close();
  const tables = { pieces: transaction.objectStore("pieces"), backups: transaction.objectStore("backups") };
  const abort = (error: unknown) => {
    // A transaction that a failed request has not ended would commit half of the work.
    if (!transaction.error) transaction.abort();
    throw error;
  };
  const [value] = await Promise.all([work(tables).catch(abort), committed(transaction)]);
  return value;
}

/** Returns the session that release 1.0 stored, if any. It stays there for other copies of the page. */
export async function release1Pieces(): Promise<Bytes[]> {
  const opening = indexedDB.open(RELEASE_1_NAME);
  opening.onupgradeneeded = () => opening.result.createObjectStore("pieces", { autoIncrement: true });
  const database = await result(opening);
  const reading = result(database.transaction("pieces").objectStore("pieces").getAll());
  database.close();
  return reading;
}
