import { Call, Control, Mode, Slot, type Manifest } from "./abi.js";
import { Signal, type IRobot, type LeafRobot, type RobotExtension } from "./robot.js";

/** By `Control`. */
export type Controls = Record<number, number>;

export type Calls = (() => unknown)[];

/** Runs generated code until it is done (0 or nothing) or wants the `Call` that it returns. */
export type Step = (value: unknown) => number | undefined;

/** Generated for each leaf: makes the state for one use, and adds that use's calls to the table. */
export type Binder = (
  pool: Int32Array,
  calls: Calls,
  robot: LeafRobot,
  refs: unknown[],
  texts: string[],
) => void;

export interface Fault {
  error: unknown;
  /** The number of the node whose leaf was being called, or -1. */
  node: number;
}

export interface Machine {
  /** For `setInterval`, running or not. If it throws, the caller must pass the error to `fail`. */
  tick: () => void;
  /** Stops the old tree and sets up a new one, stopped. Only Thumb code has a `resume`. */
  load: (manifest: Manifest, step: Step, resume?: Step) => void;
  /** Starts the tree afresh. With `still` it ticks, but the wheels get no command. */
  start: (seed: number, still?: boolean) => void;
  /** Stops the wheels, then halts whatever is running. */
  stop: () => void;
  /** Stops the wheels and runs no more of the tree, not even its halts. */
  fail: (error: unknown) => void;
  /** Why the machine last stopped, until the next start. */
  fault?: Fault;
  calls: Calls;
  /** For the log in JavaScript: ticks call `next` until the next `load`. Returns the step that it replaces. */
  swapStep: (next: Step) => Step;
}

/** The tick loop and the motor rules: the same code on the board and at the desk. */
export function createMachine(
  robot: IRobot,
  extension: RobotExtension,
  pool: Int32Array,
  refs: unknown[],
  binders: Binder[],
  kickWatchdog: () => void,
  controls: Controls,
): Machine {
  let step: Step = function () {
    return 0;
  };
  const now = robot.now.bind(robot);
  const sense = robot.sense
    ? function () {
        robot.sense!();
        return now();
      }
    : now;
  let ownStep: Step;
  let resume: Step;
  const calls: Calls = [];
  let manifest: Manifest | undefined;
  let hasRun = false;

  function assign(pairs: number[]): void {
    for (let i = 0; i < pairs.length; i += 2) pool[pairs[i]] = pairs[i + 1];
  }

  function show(): void {
    if (robot.show) {
      robot.show(
        machine.fault
          ? Signal.Fault
          : pool[Slot.Held]
            ? Signal.DeadSensor
            : pool[Slot.Mode]
              ? Signal.Running
              : Signal.Stopped,
      );
    }
  }

  function park(): void {
    // An output's code may throw, though only once the wheels have stopped.
    try {
      robot.stop();
    } finally {
      pool[Slot.Mode] = Mode.Stopped;
      pool.fill(0, Slot.Node, Slot.A);
      if (manifest) assign(manifest.safe);
      show();
      if (extension.stop) extension.stop();
    }
  }

  function rewind(tree: Manifest): void {
    pool.fill(0, Slot.Late, Slot.FirstReading);
    pool.fill(0, tree.first, tree.words);
    assign(tree.initial);
    for (let i = 0; i < refs.length; i++) refs[i] = tree.constants[i];
    hasRun = false;
  }

  const machine: Machine = {
    calls: calls,

    tick: function () {
      let request = step(sense());
      if (request) while ((request = resume((calls[request]() as number) + 1)));
      kickWatchdog();
    },

    swapStep: function (next) {
      const previous = step;
      step = next;
      // Machine code can call only the tree's own step.
      controls[Control.Step] = next === ownStep && manifest ? manifest.words : 0;
      return previous;
    },

    load: function (tree, treeStep, treeResume) {
      machine.stop();
      // Should a leaf's `setup` throw, no half-loaded tree is left to start.
      manifest = undefined;
      // The node that raised a fault was the old tree's.
      if (machine.fault) machine.fault.node = -1;
      step = ownStep = treeStep;
      resume = treeResume!;
      controls[Control.Step] = tree.words;
      for (const name in tree.params) assign(tree.params[name]);
      assign(tree.safe);
      rewind(tree);
      calls.splice(Call.FirstLeaf, calls.length);
      // Not `forEach`, whose callback would take stack from the leaves' `setup`.
      for (let i = 0; i < tree.uses.length; i++) {
        binders[tree.uses[i]](pool, calls, extension as LeafRobot, refs, tree.texts);
      }
      // Espruino finds an element by walking the array, so unused phases must not be in the way.
      calls.forEach(function (call, index) {
        if (!call) delete calls[index];
      });
      pool[Slot.Clock] = now();
      manifest = tree;
      show();
    },

    start: function (seed, still) {
      if (pool[Slot.Mode]) machine.stop();
      if (manifest) {
        if (hasRun) rewind(manifest);
        hasRun = true;
        controls[Control.WheelsStill] = +!!still;
        controls[Control.Lapses] = 0;
        machine.fault = undefined;
        pool[Slot.Seed] = seed | 0 || 1;
        pool[Slot.Mode] = Mode.Running;
        show();
      }
    },

    stop: function () {
      try {
        if (pool[Slot.Mode]) {
          robot.stop();
          pool[Slot.Mode] = Mode.Halting;
          machine.tick();
        }
        park();
      } catch (error) {
        machine.fail(error);
      }
    },

    fail: function (error) {
      machine.fault = machine.fault || { error: error, node: pool[Slot.Node] - 1 };
      try {
        park();
      } catch {
        // The wheels are stopped by now, and the first fault is the one worth keeping.
      }
    },
  };

  calls[Call.Drive] = function () {
    if (!controls[Control.WheelsStill]) robot.drive(pool[Slot.Left], pool[Slot.Right]);
  };
  calls[Call.Output] = function () {
    robot.output!(pool[Slot.A], pool[Slot.B]);
  };
  calls[Call.Held] = show;
  calls[Call.Finish] = park;
  calls[Call.CopyRef] = function () {
    refs[pool[Slot.A]] = refs[pool[Slot.B]];
  };
  calls[Call.BadResult] = function () {
    throw Error("the leaf returned no valid result");
  };
  calls[Call.BadOutput] = function () {
    throw Error("the leaf wrote a port or a speed of the wrong type");
  };

  // A board's clock has decimals, which an int port would refuse.
  (extension as LeafRobot).now = function () {
    return now() | 0;
  };
  robot.attach(new Int32Array(pool.buffer, Slot.FirstReading * 4));
  return machine;
}
