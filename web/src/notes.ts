// The history and the drafts of scripts, which the browser keeps if it can.

const PREFIX = "primeplay.";

export class Notes {
  private readonly unkept = new Map<string, string>();

  constructor(private readonly isKept: boolean) {}

  get(key: string): string | null {
    try {
      return this.unkept.get(key) ?? (this.isKept ? localStorage.getItem(PREFIX + key) : null);
    } catch {
      return null;
    }
  }

  /** Calls `listener` with the key of each note that another tab sets. */
  watch(listener: (key: string) => void): void {
    if (this.isKept) addEventListener("storage", ({ key }) => key && listener(key.slice(PREFIX.length)));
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
