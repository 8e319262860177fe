// The history and the drafts of scripts, which the browser keeps if it can.

import { STORAGE_NAME } from "./database.ts";

const PREFIX = `${STORAGE_NAME} `;
/** Release 1.0 kept its notes under this prefix, whatever the page's path. */
const RELEASE_1_PREFIX = "primeplay.";

export class Notes {
  private readonly unkept = new Map<string, string>();

  constructor(private readonly isKept: boolean) {}

  get(key: string): string | null {
    if (this.unkept.has(key) || !this.isKept) return this.unkept.get(key) ?? null;
    try {
      return localStorage.getItem(PREFIX + key) ?? localStorage.getItem(RELEASE_1_PREFIX + key);
    } catch {
      return null;
    }
  }

  /** Calls `listener` with the key of each note that another tab sets. */
  watch(listener: (key: string) => void): void {
    if (this.isKept)
      addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
  }

  set(key: string, value: string): void {
    this.unkept.set(key, value);
    if (!this.isKept) return;
    try {
      localStorage.setItem(PREFIX + key, value);
      this.unkept.delete(key);
    } catch {
      // Storage is blocked or full, so the note lasts as long as the tab.
    }
  }
}
