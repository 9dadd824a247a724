import type { Port } from "../../runtime/leaf.js";
import type { Child, Node, Operand, Variable } from "./parts.js";

type Int = Operand<number>;
type Gain = Operand<number>;
type Bool = Operand<boolean>;

type Composite = (...children: Child[]) => Node;
type Decorator = (child: Child) => Node;
type Pair = (first: Child, second: Child) => Node;
/** A node with these ports and children. The ports may be left out if all are optional. */
type Taking<Ports, Children extends Child[]> = ((ports: Ports, ...children: Children) => Node) &
  (Record<never, never> extends Ports ? (...children: Children) => Node : unknown);
type Leaf<Ports> = Taking<Ports, []>;
type Decorating<Ports> = Taking<Ports, [Child]>;
type Timed = Decorating<{ ms: Int }>;
type Counter = Variable<number>;

/** The built-in nodes. A test holds this list to the compiler's. */
export interface BuiltInNodes {
  Sequence: Composite;
  Fallback: Composite;
  ReactiveSequence: Composite;
  ReactiveFallback: Composite;
  SequenceWithMemory: Composite;
  TriggeredSequence: (trigger: Child, first: Child, ...more: Child[]) => Node;
  RandomSelector: Composite;
  EternalGuard: Pair;
  Finally: Pair;
  Parallel: Taking<{ success?: number; failure?: number; synchronise?: boolean }, Child[]>;

  Background: Decorator;
  Inverter: Decorator;
  ForceSuccess: Decorator;
  ForceFailure: Decorator;
  FailureIsSuccess: Decorator;
  SuccessIsFailure: Decorator;
  FailureIsRunning: Decorator;
  SuccessIsRunning: Decorator;
  RunningIsFailure: Decorator;
  RunningIsSuccess: Decorator;
  PassThrough: Decorator;
  Forever: Decorator;
  WaitUntil: Decorating<{ status?: "success" | "failure" | "running" }>;
  OneShot: Decorating<{ after?: "success" | "completion" }>;
  Count: Decorating<{
    ticks?: Counter;
    successes?: Counter;
    failures?: Counter;
    running?: Counter;
    halts?: Counter;
  }>;
  StatusToBlackboard: Decorating<{ status: Variable<string> }>;
  Repeat: Decorating<{ n: Int; pause?: boolean }>;
  Retry: Decorating<{ n: Int; pause?: boolean }>;
  Timeout: Timed;
  Delay: Timed;
  Cooldown: Timed;
  Debounce: Timed;

  Drive: Leaf<{ left: Int; right: Int; ms?: Int }>;
  Stop: () => Node;
  Straight: Leaf<{ mm: Int; mmPerSecond?: Int }>;
  Turn: Leaf<{ degrees: Int; mmPerSecond?: Int }>;
  Arc: Leaf<{ radiusMm: Int; degrees: Int; mmPerSecond?: Int }>;
  DriveAt: Leaf<{ left: Int; right: Int; ms?: Int }>;
  Wait: Leaf<{ ms: Int }>;
  IsTrue: Leaf<{ input: Bool }>;
  SetBool: Leaf<{ value: Bool; output: Variable<boolean> }>;
  Hysteresis: Leaf<{ value: Int; below: Int; until: Int }>;
  Pid: Leaf<{
    error: Int;
    kp: Gain;
    ki?: Gain;
    kd?: Gain;
    limit?: Int;
    output: Variable<number>;
  }>;
  RandomInt: Leaf<{ min: Int; max: Int; value: Variable<number> }>;
  Log: Leaf<{ text?: string; [value: string]: Int | Bool | Operand<string> | undefined }>;

  AsyncSequence: Composite;
  AsyncFallback: Composite;
  AsyncSequenceWithMemory: Composite;
  SequenceStar: Composite;
  EagerParallel: Taking<{ success_count?: number; failure_count?: number }, Child[]>;
  ParallelAll: Taking<{ max_failures?: number }, Child[]>;
  WhileDoElse: (condition: Child, then: Child, otherwise?: Child) => Node;
  TryCatch: Taking<{ catch_on_halt?: boolean }, [Child, Child]>;
  ForEach: Taking<{ if_empty?: "success" | "failure" | "running" | "skipped" }, Child[]>;
  OnSuccess: Pair;
  OnFailure: Pair;
  OnFinish: Pair;
  OnTick: Pair;
  OnHalted: Pair;
  RepeatUntilFailure: Decorating<{ num_cycles: Int; yield?: boolean }>;
  RetryUntilSuccessful: Decorating<{ num_attempts: Int; yield?: boolean }>;
  KeepRunningUntilFailure: Decorator;
  RunOnce: Decorating<{ then_skip?: Bool }>;
  Deadline: Timed;
  Skip: () => Node;
  WasEntryUpdated: Leaf<{ entry: Variable<unknown> }>;
  Unset: Leaf<{ variable: Variable<unknown> }>;
}

type ValueOf<P> = P extends Port<infer Value> ? Value : never;
type PortsOf<L, Side extends string> = L extends { readonly [S in Side]?: infer Ports }
  ? NonNullable<Ports>
  : never;

/** An input takes any value of its type, and an output only a variable. */
type Mappings<In, Out> = {
  readonly [Name in keyof In | keyof Out]?: Name extends keyof Out
    ? Variable<ValueOf<Out[Name]>>
    : Operand<ValueOf<In[Name & keyof In]>>;
};

/** Makes a use of a leaf or a subtree. A port that is left out follows the rules of `.btc`. */
export type Maker<In, Out> = [keyof In | keyof Out] extends [never]
  ? () => Node
  : (ports?: Mappings<In, Out>) => Node;

export type Variables<Ports> = { readonly [Name in keyof Ports]: Variable<ValueOf<Ports[Name]>> };

/** A project's own leaves beat the built-in nodes. */
export type Nodes<Leaves> = Omit<BuiltInNodes, keyof Leaves> & {
  readonly [Name in keyof Leaves]: Maker<
    PortsOf<Leaves[Name], "inputs">,
    PortsOf<Leaves[Name], "outputs">
  >;
};
