/** What the viewer shows. It is all plain JSON. Lengths are in mm, and y points up the page. */

import type { SensorChannel } from "../compiler/channels.js";
import type { MappedNode, MappedVariable, NodeStatus } from "../compiler/tree-map.js";
import type { Cone, Point, Pose, Room } from "../world/room.js";

/** What stays the same throughout a run. */
export interface Scene {
  /** Usually the tree's file. */
  readonly title: string;
  /** Where the run came from: a room and a seed, a recording, a port. */
  readonly subtitle: string;
  readonly nodes: readonly MappedNode[];
  readonly variables: readonly Pick<MappedVariable, "name" | "role" | "type">[];
  readonly gauges: readonly Gauge[];
  readonly world?: World;
  /** What to know before trusting the run, such as a replay's verdict and caveats. */
  readonly notes?: readonly Note[];
}

export interface Note {
  readonly tone: "good" | "bad" | "caveat" | "plain";
  readonly text: string;
  /** The moment that it speaks of. */
  readonly ms?: number;
}

/** A reading that has a unit. It is also one of the variables. */
export interface Gauge extends Pick<SensorChannel, "name" | "min" | "max" | "ranging"> {
  readonly unit: string;
}

export interface World {
  readonly room: Room;
  readonly robotRadius: number;
  /** Each with the variable that says how far it reaches. */
  readonly cones: readonly (Cone & { readonly name: string })[];
}

export type Value = number | boolean | string;

export interface RunEvent {
  /** `gap`: ticks are missing just before this frame. A `goal` was met, and a `miss` was not. A `rule` is broken, and was not in the tick before. */
  readonly kind: "log" | "collision" | "fault" | "rule" | "goal" | "miss" | "gap" | "note";
  readonly text: string;
}

export interface RobotState {
  /** `held`: it is not stopped, but something keeps the wheels still. */
  readonly kind: "stopped" | "running" | "held" | "fault";
  readonly text: string;
  /** The fault, or the rules or the sensors that hold the motors. */
  readonly why?: string;
}

export function isAtRest({ kind }: RobotState): boolean {
  return kind === "stopped" || kind === "fault";
}

export interface Motors {
  readonly left: number;
  readonly right: number;
}

/** The robot after one tick. */
export interface Frame {
  /** Never less than in the frame before. */
  readonly ms: number;
  /** By node number. */
  readonly statuses: readonly NodeStatus[];
  /** In the order of the scene's variables. */
  readonly values: readonly Value[];
  readonly state: RobotState;
  readonly motors: Motors;
  /** In a replay, what the robot commanded. */
  readonly recordedMotors?: Motors;
  readonly events?: readonly RunEvent[];
  readonly pose?: Pose;
  /** In the order of the room's movers. */
  readonly movers?: readonly Point[];
  /** In the order of the room's pucks. */
  readonly pucks?: readonly Point[];
  /** In the order of the world's cones: how far a servo has turned each to the left, in radians. */
  readonly coneTurns?: readonly number[];
}

export interface Run extends Scene {
  readonly frames: readonly Frame[];
}

/** A frame on its way to the page. What it leaves out is as in the frame before. */
export type PackedFrame = Omit<Frame, "statuses" | "values" | "state"> & Partial<Frame>;

/** A message with a scene starts a new run; one without adds frames to the last. */
export interface Message {
  readonly scene?: Scene;
  readonly frames: readonly PackedFrame[];
}
