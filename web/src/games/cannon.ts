// The cannon: the field with the arcs that the core worked out, and the controls to aim.

import { find, setAttributes, svg } from "../dom.ts";
import type { CannonView, Point } from "../protocol.ts";

// These lengths are in the units of the field's viewBox.
const WIDTH = 400;
const GROUND = 196;
const MARGIN = 30;
/** How far from the gun the handle is for each kilogram of powder. */
const HANDLE_PER_KG = 40;

/** A slider for the rough value, buttons for fine steps, and a box for any number. */
class Setting {
  private readonly slider: HTMLInputElement;
  private readonly box: HTMLInputElement;

  constructor(row: HTMLElement, changed: () => void) {
    this.slider = find("[type=range]", row);
    this.box = find("[type=number]", row);
    this.slider.oninput = () => {
      this.box.value = this.slider.value;
    };
    this.box.oninput = () => {
      this.slider.value = this.box.value;
    };
    row.addEventListener("input", changed);
    for (const button of row.querySelectorAll("button")) {
      button.onclick = () => {
        this.slideTo(this.value + Number(button.value), Number(this.box.max));
        changed();
      };
    }
  }

  get value(): number {
    return Number(this.box.value);
  }

  set value(value: number) {
    this.box.value = this.slider.value = String(value);
  }

  slideTo(value: number, most = Number(this.slider.max)): void {
    this.value = Number(Math.max(Number(this.slider.min), Math.min(most, value)).toFixed(4));
  }
}

/** Returns 1, 2 or 5 times a power of ten, so that about five ticks span `metres`. */
function tickStep(metres: number): number {
  const power = 10 ** Math.floor(Math.log10(metres / 5));
  return power * ([1, 2, 5].find((times) => metres / (times * power) <= 6) ?? 10);
}

function result({ last, shots, isOver, wonWithHelp }: CannonView): string {
  if (last?.hit) return `Hit with shot ${shots}!${wonWithHelp ? " With help, it is no best score." : ""}`;
  if (isOver) return "You gave up.";
  if (!last) return "Land within 1 m.";
  if (last.blocked) return "Last shot hit the wall.";
  return `Last shot ${Math.abs(last.miss).toFixed(2)} m ${last.miss > 0 ? "long" : "short"}.`;
}

export class Cannon {
  private readonly field = find<SVGSVGElement>("#field");
  private readonly angle = new Setting(find("#angle"), () => this.drawAim());
  private readonly powder = new Setting(find("#powder"), () => this.drawAim());
  private gun = MARGIN;

  constructor(send: (statement: string) => void) {
    find("#aim").onsubmit = (event) => {
      event.preventDefault();
      send(`fire ${this.angle.value} ${this.powder.value}`);
    };
    this.field.onpointerdown = (event) => {
      this.field.setPointerCapture(event.pointerId);
      this.aimAt(event);
    };
    this.field.onpointermove = (event) => this.field.hasPointerCapture(event.pointerId) && this.aimAt(event);
  }

  update(game: CannonView): void {
    const { target, wall, conditions, last, arcs } = game;
    // One scale serves both axes, so that angles are true. It fits the target, the wall and the latest arc.
    const latest = arcs[0] ?? [];
    const left = Math.min(0, ...latest.map(([x]) => x));
    const right = Math.max(10, target, ...latest.map(([x]) => x));
    const top = Math.max(wall?.[1] ?? 0, ...latest.map(([, y]) => y));
    const scale = Math.min((WIDTH - 2 * MARGIN) / (right - left), (GROUND - 16) / top);
    this.gun = MARGIN - left * scale;
    const place = ([x, y]: Point): Point => [this.gun + x * scale, GROUND - y * scale];

    const step = tickStep(WIDTH / scale);
    const ticks = [];
    for (let count = Math.ceil(left / step); place([count * step, 0])[0] < WIDTH - 16; count++) {
      const [x] = place([count * step, 0]);
      ticks.push(
        svg("path", { d: `M${x} ${GROUND}v5` }),
        svg("text", { x, y: GROUND + 17 }, `${count * step} m`),
      );
    }
    find("#ticks").replaceChildren(...ticks);
    const drawn = arcs.map((arc, age) => {
      const [cx, cy] = place(arc.at(-1) ?? [0, 0]);
      const path = svg("path", { d: `M${arc.map(place).join("L")}`, pathLength: 1 });
      return svg(
        "g",
        { class: age ? "arc" : "arc latest" },
        path,
        svg("circle", { cx, cy, r: age ? 2.5 : 4 }),
      );
    });
    find("#arcs").replaceChildren(...drawn.reverse());
    setAttributes(find("#wall"), { d: wall ? `M${place(wall)}V${GROUND}` : "" });
    setAttributes(find("#flag"), {
      transform: `translate(${place([target, 0])})`,
      class: last?.hit ? "hit" : "",
    });

    const behind = wall ? `, behind a wall ${wall[1]} m high at ${wall[0]} m` : "";
    find("#cannon-state").textContent =
      `Target at ${target.toFixed(2)} m${behind}. ${result(game)} ${conditions ?? ""}`;
    if (last) [this.angle.value, this.powder.value] = [last.angle, last.powder];
    this.drawAim();
  }

  private aimAt({ clientX, clientY }: PointerEvent): void {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.field.getScreenCTM()?.inverse());
    const [across, up] = [x - this.gun, GROUND - y];
    this.angle.slideTo(Math.round((Math.atan2(up, across) * 180) / Math.PI));
    this.powder.slideTo(Math.round((100 * Math.hypot(across, up)) / HANDLE_PER_KG) / 100);
    this.drawAim();
  }

  private drawAim(): void {
    const reach = this.powder.value * HANDLE_PER_KG;
    setAttributes(find("#gun"), { transform: `translate(${this.gun} ${GROUND})` });
    setAttributes(find("#barrel"), { transform: `rotate(${-this.angle.value})` });
    setAttributes(find("#sight"), { x2: reach });
    setAttributes(find("#handle"), { cx: reach });
  }
}
