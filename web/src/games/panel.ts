// The panel of the game that was played last. Its controls only send statements.

import { find } from "../dom.ts";
import type { GameView } from "../protocol.ts";
import { Cannon } from "./cannon.ts";
import { Pig } from "./pig.ts";
import { PrimeBoard } from "./primes.ts";

export class GamePanel {
  readonly pig = new Pig();
  private readonly cannon: Cannon;
  private readonly primes = new PrimeBoard();
  private readonly panel = find("#games");
  private shown = "null";

  constructor(send: (statement: string) => void) {
    this.cannon = new Cannon(send);
  }

  /** Says whether there is a game, and it has changed. */
  update(game: GameView | null): boolean {
    const before = this.shown;
    this.shown = JSON.stringify(game);
    if (this.shown === before) return false;
    const hadFocus = this.panel.contains(document.activeElement);
    const phase = game?.isOver ? "over" : "playing";
    for (const part of this.panel.querySelectorAll<HTMLElement>("[data-game], [data-phase]")) {
      const { game: its, phase: when = phase } = part.dataset;
      part.hidden = when !== phase || (its !== undefined && !its.split(" ").includes(game?.kind ?? "none"));
    }
    if (!game) return false;
    find("#again").dataset.send = game.again;
    if (game.kind === "pig") this.pig.update(game);
    else if (game.kind === "cannon") this.cannon.update(game);
    else this.primes.update(game);
    if (hadFocus && document.activeElement?.closest("[hidden], body:not(:focus-within)")) this.focus();
    return true;
  }

  /** On the control that is wanted next. */
  private focus(): void {
    const controls = this.panel.querySelectorAll<HTMLElement>("#again, .primary, .board [tabindex='0']");
    [...controls].findLast((control) => !control.closest("[hidden]"))?.focus();
  }
}
