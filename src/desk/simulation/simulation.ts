import type { CompiledTree } from "../../compiler/compile.js";
import type { Project } from "../../robot/project.js";
import { Slot } from "../../runtime/abi.js";
import type { RobotExtension } from "../../runtime/robot.js";
import { degrees } from "../../world/geometry.js";
import { Obstacles } from "../../world/obstacles.js";
import { Random } from "../../world/random.js";
import type { Point, Pose, Room } from "../../world/room.js";
import { randomStart, statedStart } from "../../world/start-pose.js";
import { surroundingsOf, type Surroundings } from "../../world/surroundings.js";
import { BrokenRules } from "../broken-rules.js";
import { blaming, explainFault } from "../extension.js";
import { describeFault, frameOf } from "../frames.js";
import { tracedEngine } from "../mock/engine.js";
import { TreeRun } from "../mock/tree-run.js";
import type { Frame, RunEvent, World } from "../scene.js";
import { Hang, HANG_MS } from "./hang.js";
import { Referee } from "./referee.js";
import { describeHit, missesOf, type Params, type Position, type RunReport } from "./report.js";
import { SimulatedRobot } from "./simulated-robot.js";

/** After this many of its motors' lags, a stopped robot has all but come to rest. */
const LAGS_TO_REST = 5;

/** Timing each tick alone would cost more than the tick. */
const BATCH = { ticks: 5000, ms: 100 };

const PATH_STEP_MS = 100;

const enum Stream {
  Start,
  Robot,
  Tree,
  ProjectCode,
}

/** What a run needs of the program that it is in. */
export interface Host {
  /** Loads the project's code afresh, so that no run finds what another left in a module. */
  readonly powerUp: () => {
    project: Project;
    makeExtension: (surroundings: Surroundings) => RobotExtension;
  };
  /** Runs `work`, but gives up on it after so long, if there is a way to. */
  readonly finishesWithin: (ms: number, work: () => void) => boolean;
}

/** What all the runs of one command share. */
export interface Setting extends Host {
  readonly project: Project;
  readonly compiled: CompiledTree;
  readonly room: Room;
  readonly ms: number;
  readonly startsAtRandom: boolean;
  readonly keepsPath?: boolean;
}

/** One run of a tree in a room. Its setting, seed and params decide everything that happens. */
export class Simulation {
  readonly robot: SimulatedRobot;
  readonly obstacles: Obstacles;
  readonly world: World;
  private run!: TreeRun;
  private readonly start: Pose;
  private readonly random: Random;
  private readonly referee: Referee;
  private readonly broken = new BrokenRules();
  private readonly path: (Position & { ms: number })[] = [];
  private endMs: number;
  private stoppedAtMs: number | undefined;
  private hitsShown = 0;

  constructor(
    readonly setting: Setting,
    readonly seed: number,
    readonly params?: Params,
  ) {
    const { room, startsAtRandom } = setting;
    this.random = new Random(seed, Stream.ProjectCode);
    const { project, makeExtension } = this.random.asMathRandom(setting.powerUp);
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
    this.referee = new Referee(this.obstacles);
    this.referee.see(this.start, 0);
    chassis.afterStep = (ms) => this.referee.see(chassis.pose, ms);
    this.notePath();

    this.supervised(() =>
      this.begin(project, makeExtension(surroundingsOf(chassis, this.obstacles))),
    );
  }

  get ms(): number {
    return this.robot.now();
  }

  get isOver(): boolean {
    return this.ms >= this.endMs;
  }

  /** Ticks until that time, or the run's end. */
  runUntil(ms: number, afterTick?: () => void): void {
    const hasMore = (): boolean => !this.isOver && this.ms < ms;
    while (hasMore()) {
      this.supervised(() => {
        const pauseAt = Date.now() + BATCH.ms;
        for (let i = 0; i < BATCH.ticks && hasMore() && Date.now() < pauseAt; i++) {
          this.step();
          afterTick?.();
        }
      });
    }
  }

  /** Sets a `param` or a variable, as the monitor does on a robot. */
  set(name: string, value: unknown): void {
    this.run.set(name, value);
  }

  finish(): RunReport {
    this.runUntil(Infinity);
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
    events.push(...this.referee.takeEvents());
    if (this.ms === this.stoppedAtMs) {
      events.push({ kind: this.fault ? "fault" : "note", text: this.fault ?? "the tree finished" });
    }
    return {
      ...frame,
      events: events.length > 0 ? events : undefined,
      pose: { ...wholeMm(pose), heading: Number(pose.heading.toFixed(3)) },
      movers: this.obstacles.movers.map(wholeMm),
      pucks: this.world.room.pucks.length > 0 ? this.obstacles.pucks.map(wholeMm) : undefined,
      coneTurns: this.robot.coneTurns?.map((turn) => Number(turn.toFixed(3))),
    };
  }

  report(): RunReport {
    const { pose, collisions, distanceMm } = this.robot.chassis;
    const { params, fault, path } = this;
    const judged = this.referee.report();
    const brokenRules = this.broken.all;
    return {
      seed: this.seed,
      ...(params && { params }),
      passed:
        collisions.length + missesOf(judged).length + brokenRules.length === 0 &&
        fault === undefined,
      ms: this.ms,
      start: positionOf(this.start),
      end: positionOf(pose),
      collisions: collisions.length,
      distanceMm: Math.round(distanceMm),
      hits: collisions,
      fault,
      ...(this.setting.compiled.map.rules.length > 0 && { brokenRules }),
      ...judged,
      ...(this.setting.keepsPath && { path }),
    };
  }

  private step(): void {
    this.robot.advance(this.setting.project.shape.tickMs);
    this.run.tick();
    this.broken.see(this.run, this.ms);
    if (!this.run.running && this.stoppedAtMs === undefined) {
      this.stoppedAtMs = this.ms;
      const { motorLagMs } = this.setting.project.config.body;
      this.endMs = Math.min(this.endMs, this.ms + LAGS_TO_REST * motorLagMs);
    }
    if (this.isOver) this.referee.finish();
    if (this.isOver || this.ms >= this.path.length * PATH_STEP_MS) this.notePath();
  }

  private notePath(): void {
    if (!this.setting.keepsPath) return;
    this.path.push({ ms: Math.max(0, this.ms), ...positionOf(this.robot.chassis.pose) });
  }

  /** Sets the leaves up, lets the sensors settle, and makes the first tick. */
  private begin({ shape, config }: Project, extension: RobotExtension): void {
    const { compiled } = this.setting;
    const leaves = new Map([...compiled.shape.leaves, ...shape.leaves]);
    const withFreshLeaves = { ...compiled, shape: { ...compiled.shape, leaves } };
    const options = { extension, engine: tracedEngine(compiled) };
    this.run = blaming(
      "A leaf's `setup` failed",
      "simulator",
      () => new TreeRun(withFreshLeaves, this.robot, options),
    );
    for (const [name, value] of Object.entries(this.params ?? {})) this.run.set(name, value);
    while (this.ms < 0) {
      this.robot.advance(shape.tickMs);
      this.run.tick();
    }
    // A start would wipe the fault of a device's model.
    if (!this.fault)
      this.run.start(
        config.seed ?? Math.floor(new Random(this.seed, Stream.Tree).next() * 2 ** 31),
      );
    this.step();
  }

  /** For all that calls the project's code. */
  private supervised(work: () => void): void {
    const hasFinished = this.random.asMathRandom(() => this.setting.finishesWithin(HANG_MS, work));
    if (!hasFinished) throw new Hang(this.describeHang());
  }

  private describeHang(): string {
    const what = `did not return within ${HANG_MS / 1000} s`;
    if (!this.run) return `A leaf's \`setup\`, or the robot extension, ${what}.`;
    const error = `it ${what}, at ${this.ms / 1000} s with seed ${this.seed}`;
    const fault = { error, node: this.run.pool[Slot.Node] - 1 };
    return `${describeFault(fault, this.setting.compiled)}. A leaf may not wait: return RUNNING, and go on in the next tick.`;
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
