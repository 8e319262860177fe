// Pig: a lane for each player, and the dice of their latest turn.

import { find, html, svg } from "../dom.ts";
import type { Dice, PigView } from "../protocol.ts";

/** The pips of each face from 1 to 6, as cells of a 3 by 3 grid. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const MAX_DICE = 14;

function die(face: number): SVGElement {
  const pips = (PIPS[face - 1] ?? []).map((cell) =>
    svg("circle", { cx: 11 + 9 * (cell % 3), cy: 11 + 9 * Math.floor(cell / 3), r: 3.3 }),
  );
  const attributes = {
    viewBox: "0 0 40 40",
    class: face === 1 ? "die bust" : "die",
    role: "img",
    "aria-label": face,
  };
  return svg("svg", attributes, svg("rect", { x: 1, y: 1, width: 38, height: 38, rx: 8 }), ...pips);
}

class Lane {
  readonly name = html("span", { class: "name" });
  readonly score = html("strong");
  readonly stake = html("span", { class: "stake" });
  readonly banked = html("div", { class: "banked" });
  readonly risked = html("div", { class: "risked" });
  readonly dice = html("div", { class: "dice" });
  readonly element = html(
    "div",
    { class: "lane" },
    html("div", { class: "score" }, this.name, " ", this.stake, " ", this.score),
    html("div", { class: "track" }, this.banked, this.risked),
    this.dice,
  );
  hasEndedTurn = true;
}

export class Pig {
  private readonly lanes = [new Lane(), new Lane()] as const;
  /** Whether any dice have come since the last update. */
  private hasRolled = false;

  constructor() {
    find("#lanes").append(...this.lanes.map((lane) => lane.element));
  }

  clearDice(): void {
    for (const lane of this.lanes) lane.dice.replaceChildren();
  }

  roll(dice: Dice): void {
    this.hasRolled = true;
    const lane = this.lanes[dice.seat];
    // The next turn's first roll follows a bust at once, so the 1 stays until the player moves again.
    const bust = lane.dice.querySelector(":scope > .bust:last-child");
    for (const old of lane.dice.querySelectorAll(".lost")) old.remove();
    if (lane.hasEndedTurn) lane.dice.replaceChildren();
    if (bust && !dice.endsTurn) lane.dice.append(html("div", { class: "lost" }, die(1), "Turn lost. Next:"));
    lane.hasEndedTurn = dice.endsTurn;
    lane.dice.append(...dice.faces.slice(-MAX_DICE).map(die));
    while (lane.dice.childElementCount > MAX_DICE) lane.dice.firstChild?.remove();
  }

  update({ goal, names, scores, mover, turn, winner, isOver }: PigView): void {
    // The dice on show do not belong to a game that has changed without them, as in another tab.
    if (!this.hasRolled) this.clearDice();
    this.hasRolled = false;
    const percent = (points: number) => `${(100 * Math.min(points, goal)) / goal}%`;
    for (const seat of [0, 1] as const) {
      const lane = this.lanes[seat];
      const stake = seat === mover && !isOver ? turn : 0;
      lane.element.classList.toggle("active", seat === (winner ?? mover));
      lane.name.textContent = names[seat];
      lane.score.textContent = String(scores[seat]);
      lane.stake.textContent = stake ? `+${stake}` : "";
      lane.banked.style.width = percent(scores[seat]);
      lane.risked.style.width = percent(stake);
    }
    find("#pig-state").textContent =
      winner === null ? `First to ${goal}. A 1 loses the turn.` : `${names[winner]} won.`;
    find("#hold").textContent = `Hold ${turn}`;
  }
}
