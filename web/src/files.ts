// The Files menu. A picked file is not copied, and stays available until the tab is closed.

import { find, html } from "./dom.ts";
import type { Backup } from "./store.ts";

export interface FileActions {
  saveSession(): void;
  openSession(name: string): void;
  addedData(names: string[]): void;
  script(): string;
  backups(): Promise<Backup[]>;
  bringBack(backup: Backup): void;
}

/** Replaces the characters that a statement cannot hold between quotes. */
function quotable(name: string): string {
  return name.replace(/["“”„\p{Cc}\p{Zl}\p{Zp}]/gu, "_");
}

export function connectFiles(files: Map<string, Blob>, actions: FileActions): void {
  const menu = find("#files");
  menu.addEventListener(
    "click",
    ({ target }) => (target as Element).closest("button, a") && menu.hidePopover(),
  );
  const onPick = (id: string, use: (names: string[]) => void) => {
    const input = find<HTMLInputElement>(`#${id}-file`);
    find(`#${id}`).onclick = () => input.click();
    input.onchange = () => {
      const picked = [...(input.files ?? [])];
      for (const file of picked) files.set(quotable(file.name), file);
      // Without this, the same file could not be picked again.
      input.value = "";
      use(picked.map((file) => quotable(file.name)));
    };
  };
  onPick("add-data", (names) => names.length && actions.addedData(names));
  onPick("open-session", ([name]) => name && actions.openSession(name));
  find("#save-session").onclick = () => actions.saveSession();

  menu.addEventListener("beforetoggle", async ({ newState }) => {
    if (newState !== "open") return;
    const buttons = (await actions.backups()).map((backup) => {
      const time = new Date(backup.time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
      const details = html("small", {}, `${time}: ${backup.label}`);
      const button = html("button", { type: "button" }, "Bring back a replaced session ", details);
      button.onclick = () => actions.bringBack(backup);
      return button;
    });
    find("#backups").replaceChildren(...buttons);
  });

  const script = find<HTMLAnchorElement>("#save-script");
  script.onclick = () => {
    URL.revokeObjectURL(script.href);
    script.href = URL.createObjectURL(new Blob([actions.script()], { type: "application/octet-stream" }));
  };
}
