// The pane beside the transcript, which holds the games or the editor.

import { find } from "./dom.ts";

export type Pane = "games" | "editor";

const toggles = document.querySelectorAll<HTMLElement>("header [aria-controls]");

export function showPane(pane: Pane | undefined): void {
  for (const toggle of toggles) {
    const id = toggle.getAttribute("aria-controls");
    toggle.ariaExpanded = String(id === pane);
    find(`#${id}`).hidden = id !== pane;
  }
  find("#side").hidden = pane === undefined;
}

export function connectPanes(): void {
  for (const toggle of toggles) {
    toggle.onclick = () =>
      showPane(toggle.ariaExpanded === "true" ? undefined : (toggle.getAttribute("aria-controls") as Pane));
  }
}
