// The Files menu. A picked file is read where it lies, and stays known until the tab is closed.

import { find } from "./dom.ts";

export interface FileActions {
  saveSession(): void;
  openSession(name: string): void;
  addedData(names: string[]): void;
  script(): string;
}

/** A statement names a file between quotes, which have no escapes. */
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
      // Otherwise the same file could not be picked again.
      input.value = "";
      use(picked.map((file) => quotable(file.name)));
    };
  };
  onPick("add-data", (names) => names.length && actions.addedData(names));
  onPick("open-session", ([name]) => name && actions.openSession(name));
  find("#save-session").onclick = () => actions.saveSession();

  const script = find<HTMLAnchorElement>("#save-script");
  script.onclick = () => {
    URL.revokeObjectURL(script.href);
    script.href = URL.createObjectURL(new Blob([actions.script()], { type: "application/octet-stream" }));
  };
}
