/** The one tree model. Every reader and the builder make it; the checker and the writers read it. */

import type { Span } from "../base/span.js";
import { notationOf, type Notation } from "./units.js";

export type UnaryOperator = "-" | "!" | "~";

export type BinaryOperator =
  | "+"
  | "-"
  | "*"
  | "/"
  | "%"
  | "&"
  | "|"
  | "^"
  | "<"
  | "<="
  | ">"
  | ">="
  | "=="
  | "!="
  | "&&"
  | "||";

export type Expression = { readonly span: Span } &
  /** With a unit, `value` is in milliseconds or millimetres. */
  (
    | { readonly kind: "number"; readonly value: number; readonly notation?: Notation }
    | { readonly kind: "bool"; readonly value: boolean }
    /** `loose` text is an XML attribute, which is a number or a truth if its place wants one. */
    | { readonly kind: "text"; readonly value: string; readonly loose?: boolean }
    /** A variable, a sensor, or a dotted reading such as `front.age`. */
    | { readonly kind: "name"; readonly name: string }
    | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Expression }
    | {
        readonly kind: "binary";
        readonly operator: BinaryOperator;
        readonly left: Expression;
        readonly right: Expression;
      }
    | {
        readonly kind: "choice";
        readonly test: Expression;
        readonly then: Expression;
        readonly otherwise: Expression;
      }
    | { readonly kind: "function"; readonly name: string; readonly operands: readonly Expression[] }
  );

export type Direction = "in" | "out" | "inout";

export interface PortMapping {
  readonly port: string;
  /** Absent where the dialect has no arrows; the port's own direction then applies. */
  readonly direction?: Direction;
  readonly value: Expression;
  readonly span: Span;
}

export interface CallNode {
  /** A built-in, a leaf, a subtree, a child parameter or, when bare, perhaps a variable. */
  readonly kind: "call";
  readonly name: string;
  /** Set by readers that mean Espalier's own node even if the user has one of that name. */
  readonly builtIn?: boolean;
  /** Set where a port that is left out never means the variable of the same name. */
  readonly explicit?: boolean;
  /** The short form that it is written in, for printing and for messages. */
  readonly form?: "until" | "while";
  readonly ports: readonly PortMapping[];
  readonly children: readonly TreeNode[];
}

export type TreeNode = { readonly span: Span; readonly label?: string } & (
  | CallNode
  | { readonly kind: "test"; readonly condition: Expression }
  | { readonly kind: "assign"; readonly target: string; readonly value: Expression }
  /** With a value it is also an assignment; without one it is no child at all. */
  | {
      readonly kind: "var";
      readonly name: string;
      readonly type?: string;
      readonly value?: Expression;
    }
  | {
      readonly kind: "if";
      readonly condition: TreeNode;
      readonly then: readonly TreeNode[];
      readonly otherwise?: readonly TreeNode[];
    }
  /** Only the checker can tell bare variables from nodes, so operands stay nodes until then. */
  | { readonly kind: "not"; readonly operand: TreeNode }
  | { readonly kind: "and" | "or"; readonly operands: readonly TreeNode[] }
);

export interface PortDeclaration {
  readonly name: string;
  /** On a tree, `in` and `out` are copied on every tick and `inout` is the caller's own variable. */
  readonly direction: Direction;
  /** `int`, `bool`, `symbol` or `ref`. Any other name leaves the type to be inferred. */
  readonly type?: string;
  readonly default?: Expression;
  readonly span: Span;
}

/** `child body` takes one of the caller's children; `children rest` takes all that remain. */
export interface ChildDeclaration {
  readonly name: string;
  readonly many: boolean;
  readonly span: Span;
}

export interface TreeDefinition {
  readonly name: string;
  readonly ports: readonly PortDeclaration[];
  readonly children: readonly ChildDeclaration[];
  /** An XML tree that nothing calls yet: a caller may come to share any of its variables. */
  readonly awaitsCaller?: boolean;
  readonly root: TreeNode;
  readonly span: Span;
}

/** `node Name { ... }`: the ports of a leaf that is written elsewhere. */
export interface LeafDeclaration {
  readonly name: string;
  /** It is from an editor's palette, and so may only be describing a built-in node. */
  readonly fromPalette?: boolean;
  readonly ports: readonly PortDeclaration[];
  readonly span: Span;
}

/** A name that every tree sees. A `param` outlasts a start, and a `stored var` a power-off. */
export interface GlobalDeclaration {
  readonly kind: "param" | "var" | "stored var" | "const";
  /** Nobody declared it: it is needed only if nothing else has its name. */
  readonly implied?: boolean;
  readonly name: string;
  readonly type?: string;
  readonly value?: Expression;
  /** What a `param` may be tuned to. */
  readonly range?: readonly [low: Expression, high: Expression];
  readonly span: Span;
}

/** What the robot must never do, or must always do, or what a proof of that may take for granted. */
export type Rule = { readonly condition: Expression; readonly span: Span } & (
  | { readonly kind: "never" | "always"; readonly name: string }
  | {
      readonly kind: "whenever";
      readonly name: string;
      /** After this, the condition must hold within so many milliseconds. */
      readonly trigger: Expression;
      readonly within: Expression;
    }
  | { readonly kind: "assume" }
);

/** A file together with everything that it imports. */
export interface Document {
  readonly file: string;
  /** The tree to run: `main` unless the dialect says otherwise. */
  readonly entry: string;
  readonly trees: readonly TreeDefinition[];
  readonly leaves: readonly LeafDeclaration[];
  readonly globals: readonly GlobalDeclaration[];
  readonly rules: readonly Rule[];
  /** The text of each file, for showing source lines. */
  readonly sources: ReadonlyMap<string, string>;
}

export const MAX_DEPTH = 64;
export const MAX_NODES = 4096;

/** `written` is the text that a number was read from. */
export function literal(value: number | boolean | string, span: Span, written = ""): Expression {
  if (typeof value === "number") {
    const notation = notationOf(written);
    return { kind: "number", value, ...(notation && { notation }), span };
  }
  return typeof value === "boolean" ? { kind: "bool", value, span } : { kind: "text", value, span };
}
