import { UserError } from "../../base/errors.js";
import { unknown } from "../../base/only-keys.js";
import { isDead } from "../../compiler/channels.js";
import type { CompiledTree } from "../../compiler/compile.js";
import { decimalOfWord } from "../../compiler/decimal.js";
import { RESULT_NAMES } from "../../compiler/lower/code.js";
import { rangeProblem } from "../../compiler/tree-map.js";
import type { MappedLog, MappedVariable, NodeStatus } from "../../compiler/tree-map.js";
import { Mode, Slot } from "../../runtime/abi.js";
import type { Leaf } from "../../runtime/leaf.js";
import { createMachine, type Machine } from "../../runtime/machine.js";
import type { IRobot, RobotExtension } from "../../runtime/robot.js";
import { bindersOf, tracedEngine, type Engine } from "./engine.js";
import { wordFor } from "./mock-robot.js";
import { RuleWatch } from "./rule-watch.js";

export interface TreeRunOptions {
  readonly extension?: RobotExtension;
  /** Leaves to call in place of the tree's own, by name. They get the same ports. */
  readonly leaves?: ReadonlyMap<string, Leaf>;
  /** By default traced JavaScript, the only kind that gives `statuses`. */
  readonly engine?: Engine;
}

export interface LogEntry {
  readonly node: number;
  readonly text: string;
  readonly values: Readonly<Record<string, unknown>>;
  /** How many earlier entries of this node were made while nobody was looking. */
  readonly missed: number;
}

/** One instance of a compiled tree, on the runtime that is flashed, with names for its numbers. */
export class TreeRun {
  readonly machine: Machine;
  readonly pool: Int32Array;
  readonly refs: unknown[];
  /** What became of each node in the last tick. */
  statuses: NodeStatus[];
  /** Whether each node has ever been ticked. */
  readonly reached: boolean[];
  readonly rules: RuleWatch;
  private readonly texts: string[];
  private readonly variables: ReadonlyMap<string, MappedVariable>;
  private readonly logsByNode: ReadonlyMap<number, MappedLog>;
  private readonly logCounts = new Map<MappedLog, number>();
  private logs: LogEntry[] = [];
  private traced?: NodeStatus[];

  constructor(
    readonly compiled: CompiledTree,
    robot: IRobot,
    { extension = {}, leaves, engine = tracedEngine(compiled) }: TreeRunOptions = {},
  ) {
    const { map, usage } = compiled;
    this.pool = new Int32Array(engine.manifest.words);
    this.refs = new Array<unknown>(usage.refs).fill(undefined);
    this.texts = [...map.texts];
    this.statuses = map.nodes.map(() => "idle");
    this.reached = map.nodes.map(() => false);
    this.variables = new Map(map.variables.map((variable) => [variable.name, variable]));
    this.logsByNode = new Map(map.logs.map((log) => [log.node, log]));
    this.rules = new RuleWatch(map, (type, word) => this.valueOfWord(type, word));

    const binders = bindersOf(compiled, leaves);
    this.machine = createMachine(
      robot,
      extension,
      this.pool,
      this.refs,
      binders,
      () => undefined,
      {},
    );
    const { step, resume } = engine.connect(this.pool, this.machine.calls, (tag, result) => {
      if (tag < 0) this.rules.hear(tag, Number(result));
      else this.note(tag, Number(result));
      return result;
    });
    // Leaves may add texts and change the objects that ports default to, so each run has its own.
    const constants = structuredClone(engine.manifest.constants);
    this.machine.load({ ...engine.manifest, constants, texts: this.texts }, step, resume);
  }

  get running(): boolean {
    return this.pool[Slot.Mode] === Mode.Running;
  }

  start(seed = 1): void {
    if (!Number.isInteger(seed)) throw new UserError(`\`seed\` takes a whole number, not ${seed}.`);
    if (this.running) this.stop();
    this.machine.start(seed);
    this.statuses = this.statuses.map(() => "idle");
    this.logCounts.clear();
    this.rules.forget();
  }

  stop(): void {
    this.machine.stop();
    this.rules.endTick();
    this.settleStatuses();
  }

  /** It does not move the clock. A leaf's error ends up in `machine.fault`. */
  tick(): void {
    try {
      this.machine.tick();
    } catch (error) {
      this.machine.fail(error);
    }
    this.rules.endTick();
    if (this.traced || this.machine.fault) this.settleStatuses();
  }

  get(name: string): unknown {
    const sensor = this.compiled.shape.sensors.find((each) => `${each.name}.dead` === name);
    if (sensor?.stale) return isDead(sensor, this.pool);
    return this.read(this.variable(name));
  }

  set(name: string, value: unknown): void {
    const variable = this.variable(name);
    const { role, type, slot, writes } = variable;
    if (role === "sensor" || role === "output") {
      const owner = role === "sensor" ? "a reading" : "an output, which only the tree sets";
      throw new UserError(`\`${name}\` is ${owner}, not a variable.`);
    }
    if (type === "ref") this.refs[slot] = value;
    else {
      const word = type === "symbol" ? this.symbol(name, value) : wordFor(name, type, value);
      const problem = rangeProblem(variable, word);
      if (problem) throw new UserError(problem);
      this.pool[slot] = word;
    }
    if (writes !== undefined) this.pool[writes]++;
  }

  /** What `Log` nodes have said since the last call. */
  takeLogs(): LogEntry[] {
    // Whoever replaced the pool's contents may have brought entries that no tick here has made.
    for (const log of this.logsByNode.values()) this.collect(log);
    const { logs } = this;
    this.logs = [];
    return logs;
  }

  private variable(name: string): MappedVariable {
    const variable = this.variables.get(name);
    if (!variable) throw unknown("variable", name, [...this.variables.keys()]);
    return variable;
  }

  private read({ type, slot }: Pick<MappedVariable, "type" | "slot">): unknown {
    return type === "ref" ? this.refs[slot] : this.valueOfWord(type, this.pool[slot]);
  }

  private valueOfWord(type: MappedVariable["type"], word: number): unknown {
    if (type === "symbol") return this.texts[word] ?? `#${word}`;
    if (type === "decimal") return decimalOfWord(word);
    return type === "bool" ? word !== 0 : word;
  }

  private symbol(name: string, text: unknown): number {
    if (typeof text !== "string")
      throw new UserError(`\`${name}\` takes text, not ${String(text)}.`);
    return this.texts.includes(text) ? this.texts.indexOf(text) : this.texts.push(text) - 1;
  }

  private note(node: number, result: number): void {
    this.traced ??= this.statuses.map(() => "idle");
    this.traced[node] = RESULT_NAMES[result];
    this.reached[node] = true;
    const log = this.logsByNode.get(node);
    if (log) this.collect(log);
  }

  private collect(log: MappedLog): void {
    const count = this.pool[log.count];
    const made = count - (this.logCounts.get(log) ?? 0);
    this.logCounts.set(log, count);
    if (made <= 0) return;
    const values = Object.fromEntries(log.values.map((value) => [value.name, this.read(value)]));
    this.logs.push({ node: log.node, text: log.text, values, missed: made - 1 });
  }

  /** Halts are not traced: a node was halted if it ran, and now it or a node above it does not. */
  private settleStatuses(): void {
    const before = this.statuses;
    const statuses = this.traced ?? before.map((): NodeStatus => "idle");
    const isCutOff = [!this.running];
    this.compiled.map.nodes.forEach(({ children }, node) => {
      const wasDropped = statuses[node] === "idle" && before[node] === "running";
      if (wasDropped || (statuses[node] === "running" && isCutOff[node])) statuses[node] = "halted";
      for (const child of children) isCutOff[child] = statuses[node] !== "running";
    });
    this.statuses = statuses;
    this.traced = undefined;
  }
}
