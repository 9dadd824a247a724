import { formatSeconds } from "../marks.js";
import type { Frame } from "../../desk/scene.js";
import { button, html, panel, setText } from "./dom.js";
import type { Player, TimedEvent, View } from "./player.js";

/** A tree that logs on every tick makes more events than a page can hold. */
const MOST_SHOWN = 200;

/** Logs have a list of their own, so that no number of them can hide a collision or a fault. */
export class EventsView implements View {
  readonly element: HTMLElement;
  private readonly lists: EventList[];
  private readonly count = html("span");
  private shown: { events: readonly TimedEvent[]; passed: number } | undefined;

  constructor(private readonly player: Player) {
    this.lists = [new EventList("Incidents", player), new EventList("Logs", player)];
    this.element = panel("Events", [this.count], ...this.lists.map(({ element }) => element));
  }

  show({ ms }: Frame): void {
    const { events } = this.player;
    const passed = countUpTo(events, ms);
    if (this.shown?.events === events && this.shown.passed === passed) return;
    this.shown = { events, passed };
    setText(this.count, events.length > 0 ? `${passed} of ${events.length}` : "none");
    const groups = [false, true].map((isLog) =>
      events.filter(({ kind }) => (kind === "log") === isLog),
    );
    this.lists.forEach((list, place) => list.show(groups[place], ms));
  }
}

function countUpTo(events: readonly TimedEvent[], ms: number): number {
  return events.findLastIndex((event) => event.ms <= ms) + 1;
}

/** The events around the present. It is one stop for Tab, and the arrows move within it. */
class EventList {
  readonly element: HTMLElement;
  private shown = "";

  constructor(
    label: string,
    private readonly player: Player,
  ) {
    this.element = html("ol", { class: "scroll", "aria-label": label });
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      const buttons = [...this.element.querySelectorAll("button")];
      const place = buttons.indexOf(event.target as HTMLButtonElement);
      buttons[place + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
    });
  }

  show(events: readonly TimedEvent[], ms: number): void {
    const { element } = this;
    const passed = countUpTo(events, ms);
    const shown = [events[0]?.ms, passed, events.length].join();
    if (shown === this.shown) return;
    this.shown = shown;

    const first = Math.max(0, passed - MOST_SHOWN / 2);
    const items = events.slice(first, first + MOST_SHOWN).map((event) => this.item(event, ms));
    const hadFocus = element.contains(document.activeElement);
    element.replaceChildren(...items);
    element.hidden = items.length === 0;
    if (element.hidden) return;
    const latest = items[Math.max(0, passed - first - 1)];
    element.scrollTop = latest.offsetTop - (element.clientHeight - latest.offsetHeight) / 2;
    const tabStop = latest.querySelector("button")!;
    tabStop.tabIndex = 0;
    if (hadFocus) tabStop.focus();
  }

  private item({ ms, kind, text }: TimedEvent, present: number): HTMLElement {
    return html(
      "li",
      { class: ms > present ? "future" : "", "data-kind": kind },
      button(formatSeconds(ms), () => this.player.goToTime(ms), { tabindex: -1 }),
      html("span", {}, html("b", {}, kind), ` ${text}`),
    );
  }
}
