import type { Frame, RobotState } from "../../desk/scene.js";
import { html, setText } from "./dom.js";
import type { View } from "./player.js";

/** Whether the robot is stopped, running or held, and why. */
export class StateBadge implements View {
  readonly element = html("span", { class: "state" });

  show({ state }: Frame): void {
    this.showState(state, false);
  }

  showState({ kind, text, why }: RobotState, isStale: boolean): void {
    this.element.dataset.state = isStale ? "stale" : kind;
    setText(this.element, `${isStale ? "last seen " : ""}${text}${why ? `: ${why}` : ""}`);
  }
}
