import { formatSeconds } from "../marks.js";
import type { Frame } from "../../desk/scene.js";
import { button, html, panel, setText } from "./dom.js";
import type { Player, TimedEvent, View } from "./player.js";

/** A tree that logs on every tick makes more events than a page can hold. */
const MOST_SHOWN = 200;

export class EventsView implements View {
  readonly element: HTMLElement;
  private readonly list = html("ol", { class: "scroll" });
  private readonly count = html("span");
  private shown: { events: readonly TimedEvent[]; passed: number } | undefined;

  constructor(private readonly player: Player) {
    this.element = panel("Events", [this.count], this.list);
  }

  show({ ms }: Frame): void {
    const { events } = this.player;
    const passed = events.findLastIndex((event) => event.ms <= ms) + 1;
    if (this.shown?.events === events && this.shown.passed === passed) return;
    this.shown = { events, passed };

    const first = Math.max(0, passed - MOST_SHOWN / 2);
    const items = events.slice(first, first + MOST_SHOWN).map((event) => this.item(event, ms));
    const hadFocus = this.list.contains(document.activeElement);
    this.list.replaceChildren(...items);
    setText(this.count, events.length > 0 ? `${passed} of ${events.length}` : "none");
    const latest: HTMLElement | undefined = items[passed - first - 1];
    this.list.scrollTop = (latest?.offsetTop ?? 0) - this.list.clientHeight / 2;
    if (hadFocus) latest?.querySelector("button")?.focus();
  }

  private item({ ms, kind, text }: TimedEvent, present: number): HTMLElement {
    return html(
      "li",
      { class: ms > present ? "future" : "", "data-kind": kind },
      button(formatSeconds(ms), () => this.player.goToTime(ms)),
      html("span", {}, html("b", {}, kind), ` ${text}`),
    );
  }
}
