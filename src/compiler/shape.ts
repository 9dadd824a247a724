import { Slot } from "../runtime/abi.js";
import type { Leaf } from "../runtime/leaf.js";

/** All that the compiler knows of a robot. A tree compiled for one shape runs on no other. */
export interface RobotShape {
  readonly tickMs: number;
  /** Stop when the root finishes, where the default is to start it again. */
  readonly once: boolean;
  readonly sonars: readonly SonarShape[];
  readonly inputs: readonly InputShape[];
  readonly outputs: readonly OutputShape[];
  /** The project's leaves, in the firmware's order. */
  readonly leaves: ReadonlyMap<string, Leaf>;
}

export interface SonarShape {
  readonly name: string;
  /** The reading when nothing is in range. */
  readonly maxMm: number;
  /** A reading older than this means that the sonar is dead. */
  readonly deadAfterMs: number;
  /** The motors run even while it is dead. */
  readonly optional: boolean;
}

export interface InputShape {
  readonly name: string;
  readonly type: "int" | "bool";
}

export interface OutputShape extends InputShape {
  readonly min: number;
  readonly max: number;
  readonly safe: number;
}

export const DEFAULT_TICK_MS = 20;

/** A robot with two wheels and nothing else. */
export const BARE_ROBOT: RobotShape = {
  tickMs: DEFAULT_TICK_MS,
  once: false,
  sonars: [],
  inputs: [],
  outputs: [],
  leaves: new Map(),
};

/** The slots that firmware and tree share, after the fixed ones. */
export interface Layout {
  /** A sonar's distance. Its age is in the next slot. */
  sonar(index: number): number;
  input(index: number): number;
  /** An output's wanted value. The value last sent is in the next slot. */
  output(index: number): number;
  /** A leaf's inputs are passed from here, followed by a value and a `Wrote` for each output. */
  readonly firstArgument: number;
  /** The blackboard starts here. */
  readonly firstFree: number;
}

export function layoutOf({ sonars, inputs, outputs, leaves }: RobotShape): Layout {
  const firstInput = Slot.FirstReading + 2 * sonars.length;
  const firstOutput = firstInput + inputs.length;
  const firstArgument = firstOutput + 2 * outputs.length;
  const argumentCounts = [...leaves.values()].map(
    (leaf) => Object.keys(leaf.inputs ?? {}).length + 2 * Object.keys(leaf.outputs ?? {}).length,
  );
  return {
    sonar: (index) => Slot.FirstReading + 2 * index,
    input: (index) => firstInput + index,
    output: (index) => firstOutput + 2 * index,
    firstArgument,
    firstFree: firstArgument + Math.max(0, ...argumentCounts),
  };
}
