// The keys that work anywhere on the page.

export interface KeyActions {
  interrupt(): void;
  escape(): void;
  clear(): void;
  /** A character was typed where nothing takes text. */
  typeAtPrompt(): void;
}

/** Safari sends the key that ends a composition after the end, with only this code to tell. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

function hasSelection(): boolean {
  // Older Firefox leaves the text that is selected in a field out of getSelection().
  const { selectionStart, selectionEnd } = (document.activeElement ?? {}) as Partial<HTMLInputElement>;
  return selectionStart !== selectionEnd || String(getSelection()) !== "";
}

export function connectKeys(actions: KeyActions): void {
  document.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey } = event;
    // With a menu open, Escape only closes it.
    if (isComposing(event) || document.querySelector(":popover-open")) return;
    if (key === "Escape") actions.escape();
    else if (ctrlKey && key === "c" && !hasSelection()) actions.interrupt();
    else if (ctrlKey && key === "l") {
      event.preventDefault();
      actions.clear();
    } else if (/^\S$/u.test(key) && (key === "v" || !(ctrlKey || metaKey))) {
      if (!(event.target as Element).closest("input, textarea, select")) actions.typeAtPrompt();
    }
  });
}
