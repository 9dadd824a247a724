import type { Result } from "../../runtime/abi.js";
import type { PortType } from "../../runtime/leaf.js";
import type { Findings } from "../check/findings.js";
import type { Type } from "../check/type.js";
import type { CheckedNode, Literal, Variable } from "../checked.js";
import type { Lowered } from "../lower/code.js";
import type { Lowering } from "../lower/lowering.js";
import type { NodeKind } from "../tree-map.js";

export interface PortSpec {
  readonly direction: "in" | "out" | "inout";
  /** Without one, any type will do. */
  readonly type?: PortType | Type;
  readonly default?: Literal["written"];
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
  /** Checks that need the node's settings and children. */
  validate?(node: CheckedNode, findings: Findings): void;
  lower(node: CheckedNode, lowering: Lowering): Lowered;
}

export type Catalogue = Readonly<Record<string, NodeType>>;

export const DURATION: PortSpec = { direction: "in", type: "int", min: 0 };

/** How the crate's own nodes take their ports. */
export const CRATE_PORT = { implicit: true, lenient: true } as const;

export const ALWAYS = (): boolean => true;
