import { UserError } from "../../base/errors.js";
import type { CompiledTree } from "../../compiler/compile.js";
import { RESULT_NAMES } from "../../compiler/lower/code.js";
import { Slot } from "../../runtime/abi.js";
import type { IRobot } from "../../runtime/robot.js";
import type { Motors } from "../scene.js";
import { faultError } from "./fault.js";
import { MockRobot, wordFor } from "./mock-robot.js";
import { onlyKeys } from "../../base/only-keys.js";
import { TreeRun } from "./tree-run.js";

export type TickResult = "success" | "failure" | "running" | "skipped";

export interface InstanceOptions {
  /** Values for variables, `param`s and sensors, set before the first tick. Variables get them again after a halt. */
  readonly values?: Readonly<Record<string, unknown>>;
  /** What leaves get as `robot`: the project's additions to `IRobot`, or a mock of them. */
  readonly extension?: object;
  /** Hardware to drive in place of a mock. Its clock and its sensors then count. */
  readonly robot?: IRobot;
  /** The same seed gives the same random choices. It is 1 by default. */
  readonly seed?: number;
}

/** One running copy of a tree, with its own variables, node state and leaf state. */
export interface Instance {
  /** Ticks once, `ms` after the last tick: by default one tick period. Throws if a leaf does. */
  tick(ms?: number): TickResult;
  /** Halts whatever is running and stops the motors. The next tick starts afresh. */
  halt(): void;
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  /** The motor command of the last tick. */
  readonly motors: Motors;
}

export function createInstance(compiled: CompiledTree, options: InstanceOptions = {}): Instance {
  const {
    values = {},
    extension = {},
    robot,
    seed,
  } = onlyKeys(options, ["values", "extension", "robot", "seed"]);
  const { tickMs } = compiled.shape;
  const mock = robot ? undefined : new MockRobot(compiled.shape);
  const run = new TreeRun(compiled, robot ?? mock!, { extension });

  const throwIfFaulted = (): void => {
    if (run.machine.fault) throw faultError(run.machine.fault, compiled.map);
  };
  const set = (name: string, value: unknown): void => {
    if (mock?.has(name)) return mock.set(name, value as number | boolean);
    // Starting clears the variables, so it must not come between this and the next tick.
    start();
    run.set(name, value);
  };
  const start = (): void => {
    if (run.running) return;
    run.start(seed);
    setValues((name) => cleared.has(name));
  };
  const setValues = (wanted: (name: string) => boolean): void => {
    for (const [name, value] of Object.entries(values)) if (wanted(name)) set(name, value);
  };
  const cleared = new Set(
    compiled.map.variables.filter(({ role }) => role === "variable").map(({ name }) => name),
  );
  start();
  setValues((name) => !cleared.has(name));

  return {
    tick(ms) {
      if (ms !== undefined && (!mock || wordFor("ms", "int", ms) < 0)) {
        throw new UserError(mock ? "Time cannot go backwards." : "This robot has its own clock.");
      }
      start();
      if (mock) {
        // The runtime would take a very short or long gap for a fault of the clock.
        mock.time += tickMs;
        run.pool[Slot.Now] += (ms ?? tickMs) - tickMs;
      }
      run.tick();
      // Nothing here shows logs, and an instance may run for ever.
      run.takeLogs();
      throwIfFaulted();
      return RESULT_NAMES[run.pool[Slot.Result]];
    },
    halt() {
      if (!run.running) return;
      run.stop();
      throwIfFaulted();
    },
    get: (name) => run.get(name),
    set,
    get motors() {
      return { left: run.pool[Slot.Left], right: run.pool[Slot.Right] };
    },
  };
}
