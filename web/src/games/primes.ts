// The prime game's board. It does not show which numbers are prime: finding them is the exercise.

import { find, html } from "../dom.ts";
import type { PrimesView } from "../protocol.ts";

/** The style sheet lays the board out in this many columns. */
const COLUMNS = 10;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };

export class PrimeBoard {
  private readonly board = find(".board");
  private cells: HTMLButtonElement[] = [];

  constructor() {
    // The board is one stop for Tab, and the arrows move within it.
    this.board.addEventListener("focusin", ({ target }) => {
      for (const cell of this.cells) cell.tabIndex = cell === target ? 0 : -1;
    });
    this.board.onkeydown = (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      this.cells[this.cells.indexOf(event.target as HTMLButtonElement) + step]?.focus();
    };
  }

  update({ size, user, moves, winner, isOver }: PrimesView): void {
    if (this.cells.length !== size) {
      this.cells = Array.from({ length: size }, (_, index) =>
        html(
          "button",
          { type: "button", tabindex: index ? -1 : 0, "data-send": `take ${index + 1}` },
          `${index + 1}`,
        ),
      );
      this.board.replaceChildren(...this.cells);
    }
    this.cells.forEach((cell, index) => {
      const number = index + 1;
      const move = moves.find(({ taken }) => taken.includes(number));
      cell.className = move
        ? `${move.player.toLowerCase()} ${move.taken[0] === number ? "chosen" : "swept"}`
        : "";
      cell.ariaLabel = move ? `${number}, taken by ${move.player}` : `Take ${number}`;
      cell.ariaDisabled = String(isOver || move !== undefined);
    });
    // On a phone the transcript has little room beside the board, so the last move is told here too.
    const last = moves.at(-1);
    const news = last ? `${last.player} took ${last.taken[0]}.` : "Take a prime, and its multiples go too.";
    find("#primes-state").textContent = winner ? `${winner} won.` : `${news} Who cannot move loses.`;
    for (const player of ["Maria", "Ben"]) {
      find(`.legend .${player.toLowerCase()}`).textContent = player === user ? `${player} (you)` : player;
    }
  }
}
