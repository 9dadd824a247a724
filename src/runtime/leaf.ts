import { LeafResult } from "./abi.js";
import type { IRobot, LeafRobot } from "./robot.js";

export const FAILURE = LeafResult.Failure;
export const SUCCESS = LeafResult.Success;
export const RUNNING = LeafResult.Running;
export const HALTED = LeafResult.Halted;

/** What an action's `tick` returns. */
export type Status = typeof SUCCESS | typeof FAILURE | typeof RUNNING;
/** What an action's `end` is told. */
export type Outcome = typeof SUCCESS | typeof FAILURE | typeof HALTED;

export type PortType = "int" | "bool" | "symbol" | "ref";

export interface Port<Value = unknown> {
  readonly type: PortType;
  readonly default?: Value;
}

/** A whole number of 32 bits. */
export function int(fallback?: number): Port<number> {
  return { type: "int", default: fallback };
}

export function bool(fallback?: boolean): Port<boolean> {
  return { type: "bool", default: fallback };
}

/** Text that trees can compare. */
export function symbol(fallback?: string): Port<string> {
  return { type: "symbol", default: fallback };
}

/** Any JavaScript value. Trees pass it on but cannot look inside. A default must be plain JSON. */
export function ref<Value>(fallback?: Value): Port<Value> {
  return { type: "ref", default: fallback };
}

export type Ports = Readonly<Record<string, Port>>;
type NoPorts = Record<never, Port>;
type ValueOf<P> = P extends Port<infer Value> ? Value : never;

/** What one use of a leaf works with. It is made once, when the tree is loaded. */
export interface LeafContext<In, Out, State, Robot extends IRobot> {
  readonly inputs: { readonly [Name in keyof In]: ValueOf<In[Name]> };
  readonly outputs: { readonly [Name in keyof Out]: (value: ValueOf<Out[Name]>) => void };
  readonly state: State;
  readonly robot: LeafRobot<Robot>;
}

interface Driver {
  /** Asks for these wheel speeds, in whole percent, for this tick only. */
  readonly drive: (left: number, right: number) => void;
}

interface Common<In, Out, State, Robot extends IRobot> {
  /** A name that is both an input and an output is a `<->` port. */
  readonly inputs?: In;
  readonly outputs?: Out;
  /** Makes the state of one use of the leaf, once, when the tree is loaded. */
  readonly setup?: (robot: LeafRobot<Robot>) => State;
}

export interface Action<
  In,
  Out,
  State,
  Robot extends IRobot,
  Drives extends boolean,
> extends Common<In, Out, State, Robot> {
  /** Set it to be given `drive`. */
  readonly drives?: Drives;
  /** Runs before the first `tick` of each run. */
  readonly start?: (leaf: LeafContext<In, Out, State, Robot>) => void;
  /** Does one short step. Work that takes time returns `RUNNING` and goes on next tick. */
  readonly tick: (
    leaf: LeafContext<In, Out, State, Robot> & (Drives extends true ? Driver : unknown),
  ) => Status;
  /** Runs when a run is over, however it ended. It must not wait. */
  readonly end?: (leaf: LeafContext<In, Out, State, Robot>, outcome: Outcome) => void;
}

export interface Condition<In, Out, State, Robot extends IRobot> extends Common<
  In,
  Out,
  State,
  Robot
> {
  readonly test: (leaf: LeafContext<In, Out, State, Robot>) => boolean;
}

/** An action or a condition, whatever its ports, state and robot. */
export interface Leaf {
  readonly inputs?: Ports;
  readonly outputs?: Ports;
  readonly drives?: boolean;
  readonly setup?: (robot: never) => unknown;
  readonly start?: (leaf: never) => void;
  readonly tick?: (leaf: never) => Status;
  readonly end?: (leaf: never, outcome: Outcome) => void;
  readonly test?: (leaf: never) => boolean;
}

export interface LeafMakers<Robot extends IRobot> {
  readonly action: <
    In extends Ports = NoPorts,
    Out extends Ports = NoPorts,
    State = undefined,
    Drives extends boolean = false,
  >(
    leaf: Action<In, Out, State, Robot, Drives>,
  ) => Action<In, Out, State, Robot, Drives>;
  readonly condition: <In extends Ports = NoPorts, Out extends Ports = NoPorts, State = undefined>(
    leaf: Condition<In, Out, State, Robot>,
  ) => Condition<In, Out, State, Robot>;
}

function identity<T>(leaf: T): T {
  return leaf;
}

/** Defines a leaf that does something, and may take many ticks over it. */
export const action: LeafMakers<IRobot>["action"] = identity;
/** Defines a leaf that answers yes or no at once. */
export const condition: LeafMakers<IRobot>["condition"] = identity;

/** `action` and `condition` for leaves that use a project's extension of `IRobot`. */
export function leavesFor<Robot extends IRobot>(): LeafMakers<Robot> {
  return { action: identity, condition: identity };
}
