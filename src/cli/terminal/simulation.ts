import { setTimeout as sleep } from "node:timers/promises";
import { counted } from "../../base/words.js";
import type { Frame, Scene } from "../../desk/scene.js";
import { againIfHung } from "../../desk/simulation/hang.js";
import type { RunReport } from "../../desk/simulation/report.js";
import { Simulation } from "../../desk/simulation/simulation.js";
import { simulatedScene, type Trial } from "../../desk/simulation/trial.js";
import { formatSeconds } from "../../views/marks.js";
import { roomLines, type TextArea } from "../../views/room-text.js";
import { metres } from "../../views/simulation-text.js";
import { oneLine, paint } from "../../views/terminal.js";
import { statusLegend, treeLines } from "../../views/tree-text.js";
import { clamp } from "../../world/geometry.js";
import type { Point } from "../../world/room.js";
import { wantsColour } from "./colour.js";
import { Screen } from "./screen.js";

const REDRAW_MS = 50;
const TRAIL_STEP_MS = 60;
const RECENT_TRAIL_MS = 15_000;
const ROOM_SHARE = 0.5;
const BAR_WIDTH = 10;
/** A distance's bar is full from this distance. */
const BAR_MM = 1000;
const GAUGE_WIDTH = 32;
const PICTURE = { width: 72, height: 20 };

/** Shows one run in a terminal. */
export class TerminalRun {
  private simulation: Simulation;
  private readonly scene: Scene;
  private readonly trail: Point[] = [];
  private readonly colour: boolean;
  private frame: Frame;
  private lastEvent = "";

  constructor(
    private readonly trial: Trial,
    private readonly output: NodeJS.WriteStream,
  ) {
    this.simulation = new Simulation(trial, trial.seeds[0], trial.sweep?.[0]);
    this.scene = simulatedScene(trial, this.simulation);
    this.colour = wantsColour(output);
    this.frame = this.takeFrame();
  }

  /** Plays the run at `speed` times real time, until it ends or the user presses Ctrl-C. */
  async play(speed: number): Promise<RunReport> {
    const screen = new Screen(this.output);
    let isInterrupted = false;
    const interrupt = (): void => void (isInterrupted = true);
    const signals = ["SIGINT", "SIGTERM"] as const;
    for (const signal of signals) process.once(signal, interrupt);
    try {
      const began = performance.now();
      while (!this.simulation.isOver && !isInterrupted) {
        this.runUntil((performance.now() - began) * speed);
        screen.draw(this.dashboard(screen, speed));
        await sleep(REDRAW_MS);
      }
    } finally {
      for (const signal of signals) process.off(signal, interrupt);
      screen.close();
    }
    return this.simulation.report();
  }

  finish(): RunReport {
    this.runUntil(Infinity);
    return this.simulation.report();
  }

  get isOver(): boolean {
    return this.simulation.isOver;
  }

  /** The room, with the whole of the path so far. */
  picture(): string[] {
    const width = Math.min(PICTURE.width, this.output.columns || Infinity);
    const area = { width, height: PICTURE.height, colour: this.colour };
    return this.room(this.trail, area).lines.map((line) => line.trimEnd());
  }

  private runUntil(ms: number): void {
    const run = (): void => this.simulation.runUntil(ms, () => (this.frame = this.takeFrame()));
    againIfHung(run, () => {
      this.simulation = new Simulation(this.trial, this.simulation.seed, this.simulation.params);
      run();
    });
  }

  private takeFrame(): Frame {
    const frame = this.simulation.frame();
    if (frame.ms >= this.trail.length * TRAIL_STEP_MS) this.trail.push(frame.pose!);
    const event = frame.events?.at(-1);
    if (event) this.lastEvent = `${formatSeconds(frame.ms)}  ${event.text}`;
    return frame;
  }

  private dashboard({ width, height }: Screen, speed: number): string[] {
    const { colour, scene, frame } = this;
    const { distanceMm, collisions } = this.simulation.report();
    const progress = `${(frame.ms / 1000).toFixed(1)} of ${this.trial.ms / 1000} s at ${speed}×`;
    const top = [
      paint(oneLine(`${scene.title}, ${scene.subtitle}`, width), "bold", colour),
      `${progress}   ${metres(distanceMm)}   ${paint(counted(collisions, "collision"), collisions ? "red" : "green", colour)}`,
    ];
    const bottom = [
      oneLine(this.lastEvent, width),
      `${statusLegend(colour)}   Ctrl-C ends the run`,
    ];
    const rows = Math.max(1, height - top.length - bottom.length);

    const gauges = this.gauges();
    const room = this.room(this.trail.slice(-RECENT_TRAIL_MS / TRAIL_STEP_MS), {
      width: Math.max(GAUGE_WIDTH, Math.floor(width * ROOM_SHARE) - 2),
      height: Math.max(4, rows - gauges.length),
      colour,
    });
    const columns = Math.max(GAUGE_WIDTH, room.columns) + 2;
    const left = [
      ...room.lines.map((line) => line + " ".repeat(columns - room.columns)),
      ...gauges.map((line) => line.padEnd(columns)),
    ];
    const { statuses } = frame;
    const tree = treeLines(scene.nodes, {
      statuses,
      colour,
      width: width - columns - 1,
      height: rows,
    });
    const middle = Array.from(
      { length: rows },
      (_, row) => (left[row] ?? " ".repeat(columns)) + (tree[row] ?? ""),
    );
    return [...top, ...middle, ...bottom];
  }

  private gauges(): string[] {
    const gauge = (name: string, share: number, value: string): string => {
      const bar = "█".repeat(Math.round(clamp(share, 0, 1) * BAR_WIDTH)).padEnd(BAR_WIDTH, "·");
      return `${oneLine(name, 11).padEnd(12)}${bar}${value.padStart(9)}`;
    };
    return [
      ...this.scene.gauges.map(({ name, unit, min, max, ranging }) => {
        const value = this.reading(name);
        return gauge(
          name,
          ranging ? value / BAR_MM : (value - min) / (max - min),
          `${value} ${unit}`,
        );
      }),
      ...Object.entries(this.frame.motors).map(([wheel, speed]) =>
        gauge(`${wheel} motor`, Math.abs(speed) / 100, `${speed} % `),
      ),
    ];
  }

  private reading(sensor: string): number {
    return Number(this.frame.values[this.scene.variables.findIndex(({ name }) => name === sensor)]);
  }

  private room(trail: readonly Point[], area: TextArea): ReturnType<typeof roomLines> {
    const { world, obstacles, robot } = this.simulation;
    const { pose, collisions } = robot.chassis;
    const ranges = world.cones.map(({ name }) => {
      const { max } = this.scene.gauges.find((gauge) => gauge.name === name)!;
      return this.reading(name) < max && !this.isOver ? this.reading(name) : undefined;
    });
    const [movers, { coneTurns }] = [[...obstacles.movers, ...obstacles.pucks], robot];
    return roomLines(world, { pose, trail, movers, collisions, ranges, coneTurns }, area);
  }
}
