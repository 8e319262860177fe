// The bar that shows long work, with its Stop button and the statements that wait.

import { find, html } from "./dom.ts";

/** The bar appears after this long, so that quick work does not make it flicker. */
const DELAY_MS = 300;
/** The rate is measured over at least this long. */
const SHORTEST_SAMPLE_MS = 2000;
const UNITS = [
  ["year", 31_557_600],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

function ending(seconds: number): string {
  const [unit, length] = UNITS.find(([, length]) => seconds >= 1.5 * length) ?? ["second", 1];
  return `ends ${new Intl.RelativeTimeFormat("en").format(Math.max(1, Math.round(seconds / length)), unit)}`;
}

export class Progress {
  private readonly box = find("#working");
  private readonly bar = find<HTMLProgressElement>("progress", this.box);
  private timer: number | undefined;
  private began = 0;
  private done = 0;
  private stage = "";
  /** The first progress report of this stage, from which the rate is measured. */
  private first = { at: 0, done: 0 };
  private secondsLeft = 0;

  get isShown(): boolean {
    return !this.box.hidden;
  }

  listWaiting(statements: string[]): void {
    find("#waiting").replaceChildren(...statements.map((text) => html("li", {}, `Waiting: ${text}`)));
  }

  setBusy(isBusy: boolean): void {
    find("#transcript").ariaBusy = String(isBusy);
    clearInterval(this.timer);
    this.box.hidden = true;
    this.begin();
    if (isBusy) this.timer = window.setInterval(() => this.show(), DELAY_MS);
  }

  /** Restarts the clock for another statement. */
  begin(stage = ""): void {
    this.began = performance.now();
    this.enter(stage);
  }

  /** The work has reached a stage, which may have no name. */
  enter(stage: string): void {
    this.stage = stage;
    this.report(0);
  }

  /** `done` is the share of the work that is done, or zero while that is unknown. */
  report(done: number): void {
    const at = performance.now();
    if (this.done === 0 || done < this.done) {
      this.first = { at, done };
      this.secondsLeft = 0;
    } else if (done > this.done && at - this.first.at >= SHORTEST_SAMPLE_MS) {
      this.secondsLeft = (((at - this.first.at) / 1000) * (1 - done)) / (done - this.first.done);
    }
    this.done = done;
  }

  private show(): void {
    const seconds = Math.floor((performance.now() - this.began) / 1000);
    const facts = [
      `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
      this.stage,
      this.done > 0 && `${Math.floor(100 * this.done)}%`,
      this.secondsLeft > 0 && ending(this.secondsLeft),
    ];
    find("span", this.box).textContent = facts.filter(Boolean).join(" · ");
    if (this.done > 0) this.bar.value = this.done;
    else this.bar.removeAttribute("value");
    this.box.hidden = false;
  }
}
