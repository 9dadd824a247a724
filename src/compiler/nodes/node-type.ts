/** A node, its type, and what that type is given to lower it. Each is defined by the others. */

import type { Span } from "../../base/span.js";
import type { Operand } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { Expression } from "../../language/model.js";
import type { Measure } from "../../language/units.js";
import type { Result } from "../../runtime/abi.js";
import type { PortType } from "../../runtime/leaf.js";
import type { Findings } from "../check/findings.js";
import type { Type } from "../check/type.js";
import type { Code, Lowered } from "../lower/code.js";
import type { Motion } from "../lower/motion.js";
import type { MotorRequest } from "../lower/motors.js";
import type { Slots } from "../lower/slots.js";
import type { Layout } from "../shape.js";
import type { MappedLog, NodeKind } from "../tree-map.js";
import type { Literal, Value, Variable } from "../value.js";

export interface CheckedNode {
  readonly type: NodeType;
  readonly name: string;
  readonly label?: string;
  /** `until` or `while`, if it was written so. */
  readonly form?: string;
  /** The port mappings as written, for display. */
  readonly ports: string;
  readonly span: Span;
  readonly inputs: ReadonlyMap<string, Value>;
  readonly outputs: ReadonlyMap<string, Variable>;
  readonly children: readonly CheckedNode[];
}

export interface PortSpec {
  readonly direction: "in" | "out" | "inout";
  /** Without one, any type will do. */
  readonly type?: PortType | Type;
  readonly default?: Literal["written"];
  /** The default as a tree's file gives it. */
  readonly writtenDefault?: Expression;
  /** The kind of unit that a built-in node's port takes. By default it takes none. */
  readonly measure?: Measure | "any";
  /** It takes a decimal or an int, and has no `type`. */
  readonly gain?: boolean;
  /** It may be left out, and the node then does without. */
  readonly optional?: boolean;
  /** Left out, it means the variable of the same name, as in the crate. */
  readonly implicit?: boolean;
  /** Naming a variable that nothing writes is only worth a warning, as the crate allows it. */
  readonly lenient?: boolean;
  /** A subtree's `inout`. Mapping it writes nothing yet, and a literal makes a new variable. */
  readonly alias?: boolean;
  /** The node asks whether the variable is set. */
  readonly tracked?: boolean;
  /** The value must be known when the tree is compiled. */
  readonly fixed?: boolean;
  readonly min?: number;
  readonly max?: number;
  readonly choices?: readonly string[];
}

/** All that the compiler knows of one kind of node. */
export interface NodeType {
  readonly kind: NodeKind;
  readonly ports?: Readonly<Record<string, PortSpec>>;
  /** If set, ports of any other name are accepted too. */
  readonly otherPorts?: PortSpec;
  /** By default a composite takes any number, a decorator one, and a leaf none. */
  readonly childCount?: readonly [least: number, most: number];
  /** Programs had its name before it did, so it leaves them any use that could not be of it. */
  readonly yieldsName?: boolean;
  readonly needsDrivetrain?: boolean;
  /** It asks for the motors. */
  readonly drives?: boolean;
  /** It is no use unless it can run for more than one tick. */
  readonly takesTime?: boolean;
  /** Whether it may halt this child in the same tick that it ticks it. */
  haltsWhatItTicks?(childIndex: number, node: CheckedNode): boolean;
  /** Whether a halt ticks this child as clean-up, which gives way to the node's successor. */
  cleansUpWith?(childIndex: number): boolean;
  /** The variables that its own clean-up writes, given those that clean-up below it writes. */
  writesWhenHalted?(node: CheckedNode, below: ReadonlySet<Variable>): Iterable<Variable>;
  /** For the lints: it ticks its children in turn, for as long as they give this result. */
  readonly goesOnAfter?: Result;
  /** For the lints: once a child is running, it ticks nothing else until that child ends. */
  readonly commits?: boolean;
  /** For the lints: the variables that it copies a value into on every tick. */
  copiesIn?(node: CheckedNode): [to: Variable, from: Value][];
  /** Checks that need the node's settings and children. */
  validate?(node: CheckedNode, findings: Findings): void;
  lower(node: CheckedNode, lowering: Lowering): Lowered;
}

/** What a node's lowering can ask for: its children's code, slots, values, writes and the motors. */
export interface Lowering {
  readonly layout: Layout;
  readonly slots: Slots;
  /** It is there for a node that `needsDrivetrain`. */
  readonly motion?: Motion;
  /** A number from 0 to 2^31 - 1, which is new each time that it is evaluated. */
  readonly random: Expr;
  readonly logs: MappedLog[];
  /** The name of the leaf behind each use of a leaf. */
  readonly uses: string[];
  /** The number of the node being lowered. */
  readonly number: number;
  /** Lowers a node. Each node must be lowered exactly once. */
  child(node: CheckedNode): Code;
  children(node: CheckedNode): Code[];
  /** A word of node state, which is 0 at the start. */
  state(): number;
  /** The value of one of the node's input ports. */
  input(port: string): Expr;
  /** For a `ref`, this is its number among the refs. */
  value(value: Value): Expr;
  /** Anything but a variable that is tracked counts as set. */
  isSet(value: Value): Expr;
  /** Writes a variable, unless this is clean-up and a successor has already written it. */
  assign(variable: Variable, value: Operand): Block;
  /** Writes a variable in any case. Clean-up that builds on the old value undoes nothing. */
  update(variable: Variable, value: Operand): Block;
  mayWrite(variable: Variable): Expr;
  noteWrite(variable: Variable): Block;
  /** Whether clean-up writes to the variable anywhere in the tree. */
  isContested(variable: Variable): boolean;
  /** A slot for `cleanUp`'s `lastRan`, and what the node must do whenever it is left running. */
  runMarker(): { lastRan?: number; mark: Block };
  /** Lowers the node's clean-up. While `halting` holds, it gives way to the node's successor. */
  cleanUp<T>(halting: Expr, lower: () => T, lastRan?: number): T;
  /** Like `cleanUp`, but it gives way only over the motors: in BehaviorTree.CPP its writes stand. */
  haltHandler<T>(halting: Expr, lower: () => T): T;
  /** The node's say in the motor command. Clean-up after a halt has none. */
  motorRequest(length: "instant" | "finite" | "endless"): MotorRequest & { hasSay: Expr };
}

export type Catalogue = Readonly<Record<string, NodeType>>;

export const DURATION: PortSpec = { direction: "in", type: "int", min: 0, measure: "time" };

/** How the crate's own nodes take their ports. */
export const CRATE_PORT = { implicit: true, lenient: true } as const;

export const ALWAYS = (): boolean => true;
