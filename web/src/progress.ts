// The bar that shows long work, with its Stop button.

import { find } from "./dom.ts";

/** Quicker work would only make it flicker. */
const DELAY_MS = 300;

export class Progress {
  private readonly box = find("#working");
  private readonly bar = find<HTMLProgressElement>("progress", this.box);
  private timer: number | undefined;
  private began = 0;
  private done = 0;

  setBusy(isBusy: boolean): void {
    find("#transcript").ariaBusy = String(isBusy);
    clearInterval(this.timer);
    this.box.hidden = true;
    this.begin();
    if (isBusy) this.timer = window.setInterval(() => this.show(), DELAY_MS);
  }

  /** Another statement has started. */
  begin(): void {
    this.began = performance.now();
    this.done = 0;
  }

  /** The share that is done, or zero while it is unknown. */
  report(done: number): void {
    this.done = done;
  }

  private show(): void {
    const seconds = Math.floor((performance.now() - this.began) / 1000);
    const elapsed = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    find("span", this.box).textContent =
      this.done > 0 ? `${elapsed} · ${Math.floor(100 * this.done)}%` : elapsed;
    if (this.done > 0) this.bar.value = this.done;
    else this.bar.removeAttribute("value");
    this.box.hidden = false;
  }
}
