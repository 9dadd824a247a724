import type { Leaf } from "../runtime/leaf.js";
import { placeChannels, type Channels } from "./channels.js";
import type { Drivetrain } from "./drivetrain.js";

/** All that the compiler knows of a robot. A tree compiled for one shape runs on no other. */
export interface RobotShape extends Channels {
  readonly tickMs: number;
  /** Stop when the root finishes, where the default is to start it again. */
  readonly once: boolean;
  /** The project's leaves, in the firmware's order. */
  readonly leaves: ReadonlyMap<string, Leaf>;
  /** @internal */
  readonly drivetrain?: Drivetrain;
}

export const DEFAULT_TICK_MS = 20;

/** A robot with two wheels and nothing else. */
export const BARE_ROBOT: RobotShape = {
  tickMs: DEFAULT_TICK_MS,
  once: false,
  ...placeChannels([]),
  leaves: new Map(),
};

/** The slots that firmware and tree share, after the channels. */
export interface Layout {
  /** A leaf's inputs are passed from here, followed by a value and a `Wrote` for each output. */
  readonly firstArgument: number;
  /** The blackboard starts here. */
  readonly firstFree: number;
}

export function layoutOf({ endOfOutputs: firstArgument, leaves }: RobotShape): Layout {
  const argumentCounts = [...leaves.values()].map(
    (leaf) => Object.keys(leaf.inputs ?? {}).length + 2 * Object.keys(leaf.outputs ?? {}).length,
  );
  return {
    firstArgument,
    firstFree: firstArgument + Math.max(0, ...argumentCounts),
  };
}
