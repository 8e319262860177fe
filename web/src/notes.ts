// The history and the drafts of scripts, which the browser keeps if it can.

export class Notes {
  private readonly unkept = new Map<string, string>();

  constructor(private readonly isKept: boolean) {}

  get(key: string): string | null {
    try {
      return this.unkept.get(key) ?? (this.isKept ? localStorage.getItem(`primeplay.${key}`) : null);
    } catch {
      return null;
    }
  }

  set(key: string, value: string): void {
    this.unkept.set(key, value);
    if (!this.isKept) return;
    try {
      localStorage.setItem(`primeplay.${key}`, value);
      this.unkept.delete(key);
    } catch {
      // Storage is blocked or full, so the note lasts as long as the tab.
    }
  }
}
