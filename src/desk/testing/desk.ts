import { UserError } from "../../base/errors.js";
import { inspect } from "../../base/inspect.js";
import { onlyKeys, unknown } from "../../base/only-keys.js";
import type { CompiledTree } from "../../compiler/compile.js";
import type { MappedNode, NodeStatus } from "../../compiler/tree-map.js";
import type { RobotExtension } from "../../runtime/robot.js";
import { blaming, explainFault } from "../extension.js";
import { logText, shownValue } from "../frames.js";
import { MockFlash } from "../mock/mock-flash.js";
import { MockRobot } from "../mock/mock-robot.js";
import { describeBreach } from "../mock/rule-watch.js";
import { TreeRun } from "../mock/tree-run.js";
import type { Motors } from "../scene.js";
import { DEAD, inTurn, type Reading, type Script } from "./scripts.js";
import type { Stub, Stubs } from "./stubs.js";

const PATIENCE_MS = 600_000;
/** Where a name stands for several nodes, the first of these that any has is its status. */
const PRECEDENCE = ["running", "success", "failure", "halted", "skipped", "idle"] as const;

/** How long to run. With `until`, `ms` or `ticks` is the longest wait, by default ten minutes. */
export interface Duration {
  readonly ms?: number;
  readonly ticks?: number;
  readonly until?: () => boolean;
}

export interface Expectation {
  readonly motors?: Motors;
  /** Nodes that must be running, among any others. */
  readonly running?: string | readonly string[];
  /** Variables, outputs and sensors, by name. */
  readonly values?: Readonly<Record<string, unknown>>;
}

/** A desk as its last tick left it. */
export interface DeskState {
  readonly file: string;
  readonly ms: number;
  readonly isStopped: boolean;
  readonly nodes: readonly MappedNode[];
  readonly statuses: readonly NodeStatus[];
  readonly motors: Motors;
  readonly values: readonly string[];
}

export interface Bench {
  readonly file: string;
  readonly compiled: CompiledTree;
  readonly extension: RobotExtension;
  readonly stubs: Stubs;
  readonly seed: number;
  /** Called whenever the robot is run or read. */
  readonly onUse: () => void;
  /** `reached` goes on changing as the tree is ticked. */
  readonly onLoad: (reached: readonly boolean[]) => void;
  readonly draw: (state: DeskState) => string;
  readonly isEqual: (actual: unknown, wanted: unknown) => boolean;
  /** The test runner's kind of error, with a stack that starts where `method` was called. */
  readonly failure: (message: string, method: (argument: never) => unknown) => Error;
}

/** A tree on a mock robot, whose clock moves only when it is told to. */
export class Desk {
  /** What `Log` nodes have said, oldest first. */
  readonly logs: string[] = [];
  private readonly robot: MockRobot;
  private tree: TreeRun;
  private flash: MockFlash;
  private readonly scripts = new Map<string, () => Reading>();

  constructor(private readonly bench: Bench) {
    this.robot = new MockRobot(bench.compiled.shape);
    this.tree = this.load();
    this.flash = new MockFlash(this.tree);
    this.tree.start(bench.seed);
  }

  /** Milliseconds since the desk was made. */
  get now(): number {
    return this.robot.time;
  }

  get motors(): Motors {
    this.bench.onUse();
    return this.robot.motors;
  }

  /** The labels, or else the names, of the nodes that are running, from the root down. */
  get running(): string[] {
    this.bench.onUse();
    return this.bench.compiled.map.nodes
      .filter((_, node) => this.tree.statuses[node] === "running")
      .map(({ label, name }) => label ?? name);
  }

  /** True after `stop()` or a fault, and once a tree that runs once has finished. */
  get stopped(): boolean {
    return !this.tree.running;
  }

  /** Sets sensors, to readings or `Script`s, and variables. The next tick sees them. */
  set(values: Readonly<Record<string, unknown>>): this {
    const { map } = this.bench.compiled;
    for (const [name, value] of Object.entries(values)) {
      if (this.robot.has(name)) this.script(name, value as Script);
      else if (map.variables.some((variable) => variable.name === name)) this.tree.set(name, value);
      else
        throw unknown(
          "sensor or variable",
          name,
          map.variables.map((it) => it.name),
        );
    }
    return this;
  }

  /** A variable, an output or a sensor, as the last tick left it. */
  get(name: string): unknown {
    this.bench.onUse();
    return this.tree.get(name);
  }

  /** What became of the node with this label or name in the last tick. */
  status(name: string): NodeStatus {
    this.bench.onUse();
    const { nodes } = this.bench.compiled.map;
    const statuses = this.tree.statuses.filter(
      (_, node) => nodes[node].label === name || nodes[node].name === name,
    );
    const status = PRECEDENCE.find((each) => statuses.includes(each));
    if (status) return status;
    throw unknown("node", name, [...new Set(nodes.map((node) => node.label ?? node.name))]);
  }

  stub(leaf: string, results: Stub): this {
    this.bench.stubs.set(leaf, results);
    return this;
  }

  /** Keeps the wheels from turning, as a wall would, until it is called with `false`. */
  stall(isStalled = true): this {
    const { wheels } = this.robot;
    if (!wheels) throw new UserError("Only a robot with encoders can tell that it has stalled.");
    wheels.isStalled = isStalled;
    return this;
  }

  /** Moves the clock on by one tick, and ticks. A leaf's fault is thrown, as is a broken rule. */
  tick(count = 1): this {
    return this.run({ ticks: count });
  }

  run(duration: Duration): this {
    this.bench.onUse();
    const { until } = duration;
    for (let left = this.ticksIn(duration); left > 0; left--) {
      this.robot.time += this.bench.compiled.shape.tickMs;
      for (const [name, next] of this.scripts) this.feed(name, next());
      this.guarded(() => this.tree.tick());
      this.flash.pass(this.bench.compiled.shape.tickMs);
      const broken = this.tree.rules.breaches.map((each) => `The rule ${describeBreach(each)}`);
      if (broken.length > 0) throw this.bench.failure(this.explained(broken.join("\n")), this.run);
      const isOver: unknown = until?.();
      if (isOver instanceof Promise) throw new UserError("`until` cannot be an async function.");
      if (isOver) return this;
    }
    if (until)
      throw this.bench.failure(this.explained(`Gave up waiting for ${String(until)}`), this.run);
    return this;
  }

  /** As the robot's button does: stops the wheels, and halts whatever is running. */
  stop(): this {
    this.guarded(() => this.tree.stop());
    return this;
  }

  /** Starts the tree afresh. Its `param`s and stored variables keep their values. */
  start(): this {
    if (!this.stopped) this.stop();
    this.guarded(() => this.tree.start(this.bench.seed));
    return this;
  }

  /** Switches the robot off with no stop, on again, and starts it. Only what was stored is left. */
  powerCycle(): this {
    if (this.stopped) this.flash.keep();
    this.tree = this.load();
    this.flash = new MockFlash(this.tree, this.flash);
    return this.start();
  }

  /** Throws, with the tree and its statuses in the message, unless all of this is so. */
  expect(expectation: Expectation): this {
    const {
      motors,
      running = [],
      values = {},
    } = onlyKeys(expectation, ["motors", "running", "values"]);
    const mismatch = (name: string, actual: unknown, wanted: unknown): string[] =>
      this.bench.isEqual(actual, wanted)
        ? []
        : [`Expected ${name} to be ${inspect(wanted)}, not ${inspect(actual)}`];
    const problems = [
      ...(motors ? mismatch("the motors", this.motors, motors) : []),
      ...[running].flat().flatMap((name) => mismatch(name, this.status(name), "running")),
      ...Object.entries(values).flatMap(([name, value]) => mismatch(name, this.get(name), value)),
    ];
    if (problems.length === 0) return this;
    throw this.bench.failure(this.explained(problems.join("\n")), this.expect);
  }

  /** The tree with the last tick's statuses, then the motors and the variables. */
  toString(): string {
    const { file, compiled, draw } = this.bench;
    const { nodes, variables } = compiled.map;
    const values = variables
      .filter(({ name }) => !/^now$|^motors\.|\.age$/.test(name))
      .map(({ name }) => `${name} ${shownValue(this.tree.get(name))}`);
    const { time: ms, motors } = this.robot;
    return draw({
      file,
      ms,
      isStopped: this.stopped,
      nodes,
      statuses: this.tree.statuses,
      motors,
      values,
    });
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  private load(): TreeRun {
    const { compiled, extension, stubs, onLoad } = this.bench;
    const tree = blaming(
      "A leaf's `setup` failed",
      "desk",
      () => new TreeRun(compiled, this.robot, { extension, leaves: stubs.leaves() }),
    );
    onLoad(tree.reached);
    return tree;
  }

  private script(name: string, script: Script): void {
    const since = this.now;
    this.scripts.delete(name);
    if (typeof script === "function") this.scripts.set(name, () => script(this.now - since));
    else if (Array.isArray(script)) this.scripts.set(name, inTurn<Reading>(script, name));
    else this.feed(name, script as Reading);
  }

  private feed(name: string, reading: Reading): void {
    if (reading === DEAD) this.robot.kill(name);
    else this.robot.set(name, reading);
  }

  private ticksIn(duration: Duration): number {
    const { ms, ticks, until } = onlyKeys(duration, ["ms", "ticks", "until"]);
    if (ms === undefined && Number.isInteger(ticks) && ticks! >= 0) return ticks!;
    const length = ms ?? (until ? PATIENCE_MS : NaN);
    if (ticks === undefined && length >= 0 && length < Infinity) {
      return Math.ceil(length / this.bench.compiled.shape.tickMs);
    }
    throw new UserError(
      `run() takes { ms }, whole { ticks } or { until }, not ${inspect(duration)}.`,
    );
  }

  private guarded(action: () => void): void {
    const earlier = this.tree.machine.fault;
    action();
    if (this.stopped) this.flash.keep();
    for (const log of this.tree.takeLogs()) this.logs.push(logText(log));
    const { fault } = this.tree.machine;
    if (!fault || fault === earlier) return;
    const message = this.explained(explainFault(fault, this.bench.compiled, "desk"));
    throw new Error(message, { cause: fault.error });
  }

  private explained(problem: string): string {
    return `${problem}\n\n${this.toString()}\n`;
  }
}
