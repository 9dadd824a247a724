import type { CompiledTree } from "../../compiler/compile.js";
import type { Project } from "../../robot/project.js";
import type { RobotExtension } from "../../runtime/robot.js";
import { degrees } from "../../world/geometry.js";
import { Obstacles } from "../../world/obstacles.js";
import { Random } from "../../world/random.js";
import type { Point, Pose, Room } from "../../world/room.js";
import { randomStart, statedStart } from "../../world/start-pose.js";
import { surroundingsOf, type Surroundings } from "../../world/surroundings.js";
import { blaming, explainFault } from "../extension.js";
import { frameOf } from "../frames.js";
import { TreeRun } from "../mock/tree-run.js";
import type { Frame, RunEvent, World } from "../scene.js";
import { describeHit, type Position, type RunReport } from "./report.js";
import { SimulatedRobot } from "./simulated-robot.js";

/** After this many of its motors' lags, a stopped robot has all but come to rest. */
const LAGS_TO_REST = 5;

const enum Stream {
  Start,
  Robot,
  Tree,
}

/** What all the runs of one command share. */
export interface Setting {
  readonly project: Project;
  readonly compiled: CompiledTree;
  readonly room: Room;
  readonly ms: number;
  readonly startsAtRandom: boolean;
  readonly makeExtension: (surroundings: Surroundings) => RobotExtension;
}

/** One run of a tree in a room. Its setting and seed decide everything that happens. */
export class Simulation {
  readonly robot: SimulatedRobot;
  readonly obstacles: Obstacles;
  readonly world: World;
  private readonly run: TreeRun;
  private readonly start: Pose;
  private endMs: number;
  private stoppedAtMs: number | undefined;
  private hitsShown = 0;

  constructor(
    readonly setting: Setting,
    readonly seed: number,
  ) {
    const { project, compiled, room, startsAtRandom, makeExtension } = setting;
    const { radiusMm } = project.config.body;
    this.obstacles = new Obstacles(room);
    this.start = startsAtRandom
      ? randomStart(this.obstacles, radiusMm, new Random(seed, Stream.Start))
      : statedStart(this.obstacles, radiusMm);
    this.robot = new SimulatedRobot(
      project,
      this.obstacles,
      this.start,
      new Random(seed, Stream.Robot),
    );
    const { cones, chassis } = this.robot;
    this.world = { room, robotRadius: radiusMm, cones };
    this.endMs = setting.ms;

    const extension = makeExtension(surroundingsOf(chassis, this.obstacles));
    this.run = blaming(
      "A leaf's `setup` failed",
      "simulator",
      () => new TreeRun(compiled, this.robot, { extension }),
    );
    while (this.ms < 0) {
      this.robot.advance(project.shape.tickMs);
      this.run.tick();
    }
    this.run.start(
      project.config.seed ?? Math.floor(new Random(seed, Stream.Tree).next() * 2 ** 31),
    );
    this.step();
  }

  get ms(): number {
    return this.robot.now();
  }

  get isOver(): boolean {
    return this.ms >= this.endMs;
  }

  step(): void {
    this.robot.advance(this.setting.project.shape.tickMs);
    this.run.tick();
    if (this.run.running || this.stoppedAtMs !== undefined) return;
    this.stoppedAtMs = this.ms;
    const { motorLagMs } = this.setting.project.config.body;
    this.endMs = Math.min(this.endMs, this.ms + LAGS_TO_REST * motorLagMs);
  }

  finish(): RunReport {
    while (!this.isOver) this.step();
    return this.report();
  }

  /** The last tick, with whatever has happened since the frame before. */
  frame(): Frame {
    const { pose, collisions } = this.robot.chassis;
    const frame = frameOf(this.run, this.ms);
    const events: RunEvent[] = [...(frame.events ?? [])];
    for (const hit of collisions.slice(this.hitsShown)) {
      events.push({ kind: "collision", text: describeHit(hit) });
    }
    this.hitsShown = collisions.length;
    if (this.ms === this.stoppedAtMs) {
      events.push({ kind: this.fault ? "fault" : "note", text: this.fault ?? "the tree finished" });
    }
    return {
      ...frame,
      events: events.length > 0 ? events : undefined,
      pose: { ...wholeMm(pose), heading: Number(pose.heading.toFixed(3)) },
      movers: this.obstacles.movers.map(wholeMm),
    };
  }

  report(): RunReport {
    const { pose, collisions, distanceMm } = this.robot.chassis;
    return {
      seed: this.seed,
      ms: this.ms,
      start: positionOf(this.start),
      end: positionOf(pose),
      collisions: collisions.length,
      distanceMm: Math.round(distanceMm),
      hits: collisions,
      fault: this.fault,
    };
  }

  private get fault(): string | undefined {
    const { fault } = this.run.machine;
    return fault && explainFault(fault, this.setting.compiled, "simulator");
  }
}

function wholeMm({ x, y }: Point): Point {
  return { x: Math.round(x), y: Math.round(y) };
}

function positionOf(pose: Pose): Position {
  return { ...wholeMm(pose), degrees: Math.round(degrees(pose.heading)) };
}
