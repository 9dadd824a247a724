import { formatSeconds } from "../marks.js";
import type { Frame, Scene } from "../../desk/scene.js";
import { html, panel, setText, svg } from "./dom.js";
import type { Player, View } from "./player.js";

const WINDOW_MS = 20_000;
/** How much of the window lies before the present, where the run is long enough to choose. */
const PAST_SHARE = 0.7;

interface Quantity {
  readonly name: string;
  readonly look: "sensor" | "motor";
  readonly min: number;
  readonly max: number;
  read(frame: Frame): number;
  format(frame: Frame): string;
  /** In a replay, what the robot did. */
  readonly readRecorded?: (frame: Frame) => number;
}

export class PlotsView implements View {
  readonly element: HTMLElement;
  private readonly plots: Plot[];
  private readonly span = html("span");

  constructor(
    scene: Scene,
    private readonly player: Player,
  ) {
    const isReplay = player.frames[0]?.recordedMotors !== undefined;
    this.plots = quantitiesOf(scene, isReplay).map((quantity) => new Plot(quantity, player));
    const tools = isReplay ? [motorsLegend(player.frames), this.span] : [this.span];
    this.element = panel("Plots", tools, ...this.plots.map(({ element }) => element));
  }

  show(frame: Frame): void {
    const { firstMs, lastMs, isLive } = this.player;
    const length = isLive ? WINDOW_MS : Math.max(1, Math.min(WINDOW_MS, lastMs - firstMs));
    const from = Math.max(firstMs, Math.min(frame.ms - PAST_SHARE * length, lastMs - length));
    const frames = this.player.framesBetween(from, from + length);
    setText(this.span, `${formatSeconds(from)} to ${formatSeconds(from + length)}`);
    for (const plot of this.plots) plot.show(frames, frame, from, length);
  }
}

function motorsLegend(frames: readonly Frame[]): HTMLElement {
  const differing = frames.filter(
    ({ motors, recordedMotors }) =>
      motors.left !== recordedMotors?.left || motors.right !== recordedMotors.right,
  ).length;
  return html(
    "span",
    { class: "legend" },
    html("span", { class: "of-tree" }, "tree"),
    html("span", { class: "of-robot" }, "robot"),
    differing > 0
      ? `The motors differ in ${differing} of ${frames.length} ticks.`
      : "The motors match in every tick.",
  );
}

function quantitiesOf({ gauges, variables }: Scene, isReplay: boolean): Quantity[] {
  const placeOf = (name: string): number => variables.findIndex((it) => it.name === name);
  return [
    ...gauges.map(({ name, unit, min, max }): Quantity => {
      const place = placeOf(name);
      const dead = placeOf(`${name}.dead`);
      const read = ({ values }: Frame): number => Number(values[place]);
      const format = (frame: Frame): string =>
        frame.values[dead] ? "dead" : `${read(frame)} ${unit}`;
      return { name, look: "sensor", min, max, read, format };
    }),
    ...(["left", "right"] as const).map((wheel): Quantity => {
      const read = ({ motors }: Frame): number => motors[wheel];
      const format = (frame: Frame): string => `${read(frame)} %`;
      const readRecorded = isReplay ? (frame: Frame) => frame.recordedMotors![wheel] : undefined;
      const name = `${wheel} motor`;
      return { name, look: "motor", min: -100, max: 100, read, format, readRecorded };
    }),
  ];
}

/** One quantity against time, with its name and its present value. */
class Plot {
  readonly element: HTMLElement;
  private readonly value = html("span", { class: "value" });
  private readonly area = svg("path", { class: "area" });
  private readonly line = svg("path", { class: "line" });
  private readonly recordedValue = html("span", { class: "recorded-value" });
  private readonly recordedLine = svg("path", { class: "recorded" });
  private readonly cursor = svg("path", { class: "cursor" });
  private readonly drawing: SVGSVGElement;

  constructor(
    private readonly quantity: Quantity,
    player: Player,
  ) {
    const { name, look, min, max } = quantity;
    this.drawing = svg(
      "svg",
      { preserveAspectRatio: "none", role: "img", "aria-label": `${name}, from ${min} to ${max}` },
      this.area,
      this.line,
      this.recordedLine,
      this.cursor,
    );
    this.drawing.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.drawing.getBoundingClientRect();
      const shown = this.drawing.viewBox.baseVal;
      player.goToTime(shown.x + (shown.width * (clientX - left)) / width);
    });
    const scale = html(
      "span",
      { class: "scale", "aria-hidden": "true" },
      html("span", {}, `${max}`),
      html("span", {}, `${min}`),
    );
    this.element = html(
      "div",
      { class: `plot ${look}` },
      html("span", { class: "name" }, name),
      this.value,
      quantity.readRecorded ? this.recordedValue : "",
      this.drawing,
      scale,
    );
  }

  show(frames: readonly Frame[], present: Frame, from: number, length: number): void {
    const { min, max, read, format, readRecorded } = this.quantity;
    const { line, area } = outlines(frames, read);
    if (readRecorded) {
      this.recordedLine.setAttribute("d", outlines(frames, readRecorded).line);
      setText(this.recordedValue, `robot ${readRecorded(present)} %`);
    }
    this.drawing.setAttribute("viewBox", `${from} ${-max} ${length} ${max - min}`);
    this.line.setAttribute("d", line);
    this.area.setAttribute("d", area);
    this.cursor.setAttribute("d", `M${present.ms} ${-max}V${-min}`);
    setText(this.value, format(present));
  }
}

function outlines(frames: readonly Frame[], read: Quantity["read"]) {
  let line = "";
  let area = "";
  for (const stretch of unbroken(frames)) {
    const steps = stretch.map((frame) => `H${frame.ms}V${-read(frame)}`).join("");
    line += `M${stretch[0].ms} ${-read(stretch[0])}${steps}`;
    area += `M${stretch[0].ms} 0${steps}V0z`;
  }
  return { line, area };
}

/** Splits frames where ticks are missing, so that no line claims to know what happened there. */
function unbroken(frames: readonly Frame[]): Frame[][] {
  const stretches: Frame[][] = [];
  for (const frame of frames) {
    const isAfterGap = frame.events?.some(({ kind }) => kind === "gap");
    if (stretches.length === 0 || isAfterGap) stretches.push([]);
    stretches[stretches.length - 1].push(frame);
  }
  return stretches;
}
