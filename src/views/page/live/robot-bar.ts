import { isAtRest } from "../../../desk/scene.js";
import { alarmOf } from "../../alarm.js";
import { button, html, setText } from "../dom.js";
import { StateBadge } from "../state-badge.js";
import type { Remote } from "./remote.js";
import { StartControl } from "./start-control.js";

/** A hold on the robot, through a server or through a port of the page's own. */
export type RobotHandle = Pick<
  Remote,
  "state" | "status" | "isConnected" | "takesOrders" | "news" | "start" | "addEventListener"
> & { stop(): unknown };

/** The robot as it is now, with Stop, Start and any alarm. It stays in sight. */
export class RobotBar {
  readonly element: HTMLElement;
  private readonly badge = new StateBadge();
  private readonly connection = html("span", { role: "status", class: "connection" });
  private readonly news = html("span", { class: "news", "aria-live": "polite" });
  private readonly headline = html("strong");
  private readonly advice = html("span");
  private readonly alarm = html("p", { role: "alert", class: "alarm" }, this.headline, this.advice);
  private readonly start: StartControl;

  constructor(
    private readonly remote: RobotHandle,
    canCommand: boolean,
    notice: HTMLElement,
  ) {
    this.start = new StartControl(() => void remote.start());
    const stop = button("Stop the robot (Esc)", () => void remote.stop(), { class: "stop" });
    const reading = html("div", {}, this.badge.element, this.connection, this.news, notice);
    this.element = html(
      "section",
      { class: "robot-bar", "aria-label": "Robot" },
      ...(canCommand ? [stop, reading, this.start.button, this.start.question] : [reading]),
      this.alarm,
    );
    remote.addEventListener("change", () => this.show());
    this.show();
  }

  private show(): void {
    const { status, state, isConnected, takesOrders, news } = this.remote;
    const [headline = "", advice = ""] = alarmOf(status);
    this.alarm.hidden = !headline;
    this.alarm.classList.toggle("failed", status.stop === "failed");
    setText(this.headline, headline);
    setText(this.advice, advice);
    setText(this.connection, !isConnected ? "Disconnected" : status.isStale ? "Stale" : "Live");
    setText(this.news, status.stop === "asked" ? "Stopping…" : news);
    this.badge.element.hidden = !state;
    if (state) this.badge.showState(state, status.isStale);
    this.start.allow(takesOrders && state !== undefined && isAtRest(state));
  }
}
