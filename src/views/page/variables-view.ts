import type { Frame, Scene } from "../../desk/scene.js";
import { html, panel, setText } from "./dom.js";
import type { Player, View } from "./player.js";

const ROLE_ORDER = ["variable", "output", "stored", "param", "sensor"];

/** Details of a sensor, such as `front.age`, come after everything else. */
function rank({ name, role }: Scene["variables"][number]): number {
  return role === "sensor" && name.includes(".") ? ROLE_ORDER.length : ROLE_ORDER.indexOf(role);
}

/** Where a variable that is clicked can be given a new value. */
export interface Setter {
  readonly element: HTMLElement;
  offer(name: string, value: string): void;
}

export class VariablesView implements View {
  readonly element: HTMLElement;
  private readonly cells: HTMLElement[];

  constructor(
    private readonly scene: Scene,
    private readonly player: Player,
    setter?: Setter,
  ) {
    this.cells = scene.variables.map(() => html("td", { class: "value" }));
    const rows = [...scene.variables.entries()]
      .sort(([, a], [, b]) => rank(a) - rank(b))
      .map(([index, { name, role, type }]) => {
        const heading = html("th", { scope: "row", title: name }, name);
        const cell = this.cells[index];
        const row = html("tr", {}, heading, html("td", { class: "role" }, role), cell);
        if (setter && role !== "sensor" && role !== "output" && type !== "ref") {
          row.classList.add("settable");
          row.addEventListener("click", () => setter.offer(name, cell.textContent));
        }
        return row;
      });
    const table = html("table", {}, html("tbody", {}, ...rows));
    const list = html("div", { class: "scroll", tabindex: 0 }, table);
    this.element = panel("Variables", [], list, setter?.element ?? "");
  }

  show({ values }: Frame): void {
    const before = this.player.frames[this.player.index - 1]?.values ?? values;
    values.forEach((value, index) => {
      const isText = this.scene.variables[index].type === "symbol";
      setText(this.cells[index], isText ? `"${value}"` : String(value));
      this.cells[index].classList.toggle("changed", value !== before[index]);
    });
  }
}
