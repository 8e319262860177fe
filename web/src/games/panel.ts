// The panel of one game, normally the one played last. Its controls only send statements.

import { find } from "../dom.ts";
import type { GameKind, Games, View } from "../protocol.ts";
import { Cannon } from "./cannon.ts";
import { Pig } from "./pig.ts";
import { PrimeBoard } from "./primes.ts";

/** The second tap of a double tap comes within this time. */
const DOUBLE_TAP_MS = 500;

export class GamePanel {
  readonly pig = new Pig();
  private readonly cannon: Cannon;
  private readonly primes = new PrimeBoard();
  private readonly panel = find("#games");
  private games: Games = { pig: null, cannon: null, primes: null };
  private latest: GameKind | null = null;
  /** The game and the phase that decide which controls are shown. */
  private layout = "";
  private pauseTimer: number | undefined;

  constructor(send: (statement: string) => void) {
    this.cannon = new Cannon(send);
    this.panel.addEventListener("click", ({ target }) => {
      if ((target as Element).closest("[data-ends-turn]")) this.pause();
    });
  }

  /** A text that differs whenever any game does. */
  get state(): string {
    return JSON.stringify([this.games, this.latest]);
  }

  get isLatestInPlay(): boolean {
    return this.latest !== null && this.isInPlay(this.latest);
  }

  get isAnyInPlay(): boolean {
    return Object.values(this.games).some((game) => game?.isOver === false);
  }

  isInPlay(kind: GameKind): boolean {
    return this.games[kind]?.isOver === false;
  }

  /** Says whether there is a game, and anything has changed. */
  update({ games, latest }: View): boolean {
    const [before, state] = [this.games, this.state];
    this.games = games;
    this.latest = latest;
    const isNew = (kind: GameKind) => JSON.stringify(games[kind]) !== JSON.stringify(before[kind]);
    if (games.pig && isNew("pig")) this.pig.update(games.pig);
    if (games.cannon && isNew("cannon")) this.cannon.update(games.cannon);
    if (games.primes && isNew("primes")) this.primes.update(games.primes);
    if (this.state === state) return false;
    this.show(latest);
    return latest !== null;
  }

  show(kind: GameKind | null): void {
    const game = kind && this.games[kind];
    const hadFocus = this.panel.contains(document.activeElement);
    const phase = game?.isOver ? "over" : "playing";
    for (const part of this.panel.querySelectorAll<HTMLElement>("[data-game], [data-phase]")) {
      const { game: its, phase: when = phase } = part.dataset;
      part.hidden = when !== phase || (its !== undefined && !its.split(" ").includes(kind ?? "none"));
    }
    for (const button of this.panel.querySelectorAll<HTMLElement>("[data-play]")) {
      const isInPlay = this.isInPlay(button.dataset.play as GameKind);
      button.classList.toggle("in-play", isInPlay);
      button.title = isInPlay ? "Go to the game in play" : "Start a game";
      button.ariaCurrent = String(isInPlay && button.dataset.play === kind);
    }
    // `hint`, `review` and `stop` go to the game that was played last.
    find("#about-latest").hidden = kind !== this.latest;
    find("#again").dataset.send = game?.again ?? "";
    const variant = find("#variant");
    variant.hidden = !game?.variant;
    variant.textContent = game?.variant?.label ?? "";
    variant.dataset.send = game?.variant?.statement ?? "";
    // Another control may have come under the user's finger.
    if (this.layout !== `${kind} ${phase}`) this.pause();
    this.layout = `${kind} ${phase}`;
    if (hadFocus && document.activeElement?.closest("[hidden], body:not(:focus-within)")) this.focusNext();
  }

  /** Ignores the pointer for a moment, so that a double tap counts once. */
  private pause(): void {
    this.panel.classList.add("paused");
    clearTimeout(this.pauseTimer);
    this.pauseTimer = window.setTimeout(() => this.panel.classList.remove("paused"), DOUBLE_TAP_MS);
  }

  /** Focuses the control that the player is likely to want next. */
  private focusNext(): void {
    const controls = this.panel.querySelectorAll<HTMLElement>("#again, .primary, .board [tabindex='0']");
    [...controls].findLast((control) => !control.closest("[hidden]"))?.focus();
  }
}
