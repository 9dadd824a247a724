import { formatSeconds } from "../marks.js";
import { button, html } from "./dom.js";
import type { Player, TimedEvent } from "./player.js";

/** Events that are nearer than a track's length over this share a mark. */
const PLACES = 200;

/** A mark above the timeline for each event but a log. A click on one goes there. */
export class TimelineMarks {
  readonly element = html("div", { class: "marks" });
  /** Kept from paint to paint, since a click is lost on an element that is replaced under it. */
  private readonly marks = new Map<TimedEvent, HTMLElement>();

  constructor(private readonly player: Player) {}

  show(): void {
    const { events, firstMs, lastMs } = this.player;
    const shareOf = ({ ms }: TimedEvent): number => (ms - firstMs) / (lastMs - firstMs || 1);
    const byPlace = new Map<number, TimedEvent>();
    for (const event of events.filter(({ kind }) => kind !== "log").reverse()) {
      byPlace.set(Math.round(PLACES * shareOf(event)), event);
    }
    const shown = new Set(byPlace.values());
    for (const [event, mark] of this.marks) {
      if (shown.has(event)) continue;
      mark.remove();
      this.marks.delete(event);
    }
    for (const event of shown) {
      const mark = this.marks.get(event) ?? this.add(event);
      mark.style.left = `${100 * shareOf(event)}%`;
    }
  }

  private add(event: TimedEvent): HTMLElement {
    const title = `${event.kind} at ${formatSeconds(event.ms)}: ${event.text}`;
    const attributes = { title, tabindex: -1, "data-kind": event.kind };
    const mark = button("", () => this.player.goToTime(event.ms), attributes);
    this.marks.set(event, this.element.appendChild(mark));
    return mark;
  }
}
