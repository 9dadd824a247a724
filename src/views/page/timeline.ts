import { formatSeconds } from "../marks.js";
import type { Frame } from "../../desk/scene.js";
import { button, html, setText } from "./dom.js";
import type { Player, View } from "./player.js";
import { TimelineMarks } from "./timeline-marks.js";

const SPEEDS = [0.1, 0.25, 1, 2, 4, 10];
const LONG_STEP_MS = 1000;
const TYPED_IN = "select, input:not([type])";
const KEYS = [
  ["Space", "play"],
  ["← →", "tick"],
  ["Shift ← →", "second"],
  ["P N", "change"],
  ["Home End", "ends"],
];

/** The controls that move through a run, by pointer or keyboard. */
export class Timeline implements View {
  readonly element: HTMLElement;
  private readonly play: HTMLElement;
  private readonly clock = html("span", { class: "clock", role: "timer" });
  private readonly slider = html("input", { type: "range", "aria-label": "Time", step: "any" });
  private readonly marks: TimelineMarks;

  constructor(private readonly player: Player) {
    this.play = button("Play", () => player.togglePlaying(), { class: "play" });
    this.slider.addEventListener("input", () => player.goToTime(this.slider.valueAsNumber));
    const step = (text: string, label: string, action: () => void): HTMLElement =>
      button(text, action, { "aria-label": label, title: label, class: "step" });
    this.marks = new TimelineMarks(player);
    const keys = KEYS.map(([key, does]) => html("span", {}, html("kbd", {}, key), does));
    this.element = html(
      "footer",
      { class: "timeline" },
      this.play,
      step("«", "Previous change", () => player.goToChange(-1)),
      step("‹", "Previous tick", () => player.goTo(player.index - 1)),
      step("›", "Next tick", () => player.goTo(player.index + 1)),
      step("»", "Next change", () => player.goToChange(1)),
      html("div", { class: "track" }, this.marks.element, this.slider),
      this.clock,
      player.isLive ? "" : this.speedChooser(),
      html("p", { class: "keys" }, ...keys),
    );
  }

  show({ ms }: Frame): void {
    const { firstMs, lastMs, playing, isLive } = this.player;
    setText(this.play, playing ? "Pause" : isLive ? "Go live" : "Play");
    setText(this.clock, `${formatSeconds(ms)} / ${formatSeconds(lastMs)}`);
    Object.assign(this.slider, { min: firstMs, max: lastMs, value: ms });
    this.slider.ariaValueText = formatSeconds(ms);
    this.marks.show();
  }

  onKey(event: KeyboardEvent): void {
    const { player } = this;
    const move = (step: 1 | -1): void =>
      event.shiftKey
        ? player.goToTime(player.ms + step * LONG_STEP_MS)
        : player.goTo(player.index + step);
    const actions: Record<string, (() => void) | undefined> = {
      " ": () => player.togglePlaying(),
      arrowleft: () => move(-1),
      arrowright: () => move(1),
      p: () => player.goToChange(-1),
      n: () => player.goToChange(1),
      home: () => player.goTo(0),
      end: () => player.goTo(Infinity),
    };
    const action = actions[event.key.toLowerCase()];
    const ownersOfKey = event.key === " " ? `button, [type=checkbox], ${TYPED_IN}` : TYPED_IN;
    const isTaken = event.defaultPrevented || (event.target as Element).matches(ownersOfKey);
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  private speedChooser(): HTMLElement {
    const options = SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`));
    const chooser = html("select", { "aria-label": "Speed" }, ...options);
    chooser.value = String(this.player.speed);
    chooser.addEventListener("change", () => (this.player.speed = Number(chooser.value)));
    return chooser;
  }
}
