import { UserError } from "../../base/errors.js";
import { formatSpan, type Span } from "../../base/span.js";
import type { Leaf, Ports } from "../../runtime/leaf.js";
import type { Document, GlobalDeclaration, PortDeclaration } from "../model.js";
import type { TreeDefinition } from "../model.js";
import { expressionOf, Node, nodeOf, Value, Variable, type Child } from "./parts.js";
import type { Maker, Nodes, Variables } from "./signatures.js";
import { callerSpan } from "./span.js";

type None = Record<never, never>;
type Plain = number | boolean | string;
type Widened<T> = T extends number ? number : T extends boolean ? boolean : string;
type Sides = Pick<Leaf, "inputs" | "outputs">;

/** Makes in TypeScript what a `.btc` file holds. Its functions work when taken off it. */
export interface Builder<Leaves> {
  /** A function for each built-in node and each leaf: its ports first, and then its children. */
  readonly nodes: Nodes<Leaves>;
  /** Names a variable, a sensor or an output that holds a `T`. */
  variable<T = number>(name: string): Variable<T>;
  /** Declares a top-level `var`, which every tree sees and the program can set. */
  global<T = number>(name: string, first?: T & Plain): Variable<T>;
  param<T extends Plain>(name: string, first: T): Variable<Widened<T>>;
  /** Declares a `stored var`, which outlasts a power-off. */
  stored<T extends Plain>(name: string, first: T): Variable<Widened<T>>;
  /** `if (condition) { then } else { otherwise }` */
  when(condition: Child, then: Child, otherwise?: Child): Node;
  /** Defines a subtree, whose ports are declared as a leaf's are. */
  subtree<In extends Ports = None, Out extends Ports = None>(
    name: string,
    ports: { readonly inputs?: In; readonly outputs?: Out },
    body: (ports: Variables<In & Out>) => Child,
  ): Maker<In, Out>;
  /** The whole tree, for `compile`. */
  main(root: Child): Document;
}

function directionOf(
  port: string,
  { inputs = {}, outputs = {} }: Sides,
): PortDeclaration["direction"] {
  if (!Object.hasOwn(outputs, port)) return "in";
  return Object.hasOwn(inputs, port) ? "inout" : "out";
}

function maker(name: string, sides?: Sides): (...parts: unknown[]) => Node {
  return (...parts) => {
    const span = callerSpan();
    const [first] = parts;
    const hasPorts =
      typeof first === "object" && !(first instanceof Node || first instanceof Value);
    const children = parts.slice(Number(hasPorts)).filter((each) => each !== undefined) as Child[];
    const ports = Object.entries((hasPorts && first) || {})
      .filter(([, value]) => value !== undefined)
      .map(([port, given]) => {
        // A variable's mistakes belong where it is used, and not where it was named.
        const value = { ...expressionOf(given, span), span };
        return { port, direction: sides && directionOf(port, sides), value, span };
      });
    const models = children.map((child) => nodeOf(child, span));
    return new Node({ kind: "call", name, ports, children: models, span }, children);
  };
}

/** Starts a tree that may use these leaves. Give the same leaves to `compile`. */
export function builder<Leaves extends Readonly<Record<string, Leaf>> = None>(
  leaves?: Leaves,
): Builder<Leaves> {
  const trees: TreeDefinition[] = [];
  const globals: GlobalDeclaration[] = [];
  const byName = new Map(Object.entries(leaves ?? {}));

  function declare<T>(kind: GlobalDeclaration["kind"], name: string, first?: Plain): Variable<T> {
    const span = callerSpan(2);
    globals.push({
      kind,
      name,
      value: first === undefined ? first : expressionOf(first, span),
      span,
    });
    return new Variable(name, span);
  }

  function parameters(sides: Sides, span: Span): PortDeclaration[] {
    return Object.entries({ ...sides.outputs, ...sides.inputs }).map(([name, port]) => ({
      name,
      direction: directionOf(name, sides),
      type: port.type,
      default: port.default === undefined ? undefined : expressionOf(port.default, span),
      span,
    }));
  }

  return {
    nodes: new Proxy({} as Nodes<Leaves>, {
      get: (_, name) => (typeof name === "string" ? maker(name, byName.get(name)) : undefined),
    }),
    variable: (name) => new Variable(name, callerSpan()),
    global: (name, first) => declare("var", name, first),
    param: (name, first) => declare("param", name, first),
    stored: (name, first) => declare("stored var", name, first),

    when(test, first, second) {
      const span = callerSpan();
      const children = second === undefined ? [test, first] : [test, first, second];
      const [condition, then, other] = children.map((child) => nodeOf(child, span));
      return new Node(
        { kind: "if", condition, then: [then], otherwise: other && [other], span },
        children,
      );
    },

    subtree(name, sides, body) {
      const span = callerSpan();
      const ports = parameters(sides, span);
      const variables = ports.map((port) => [port.name, new Variable(port.name, span)]);
      const root = nodeOf(body(Object.fromEntries(variables)), span);
      // A call finds its subtree by name, so the second of a name would run as the first.
      if (name === "main" || trees.some((tree) => tree.name === name)) {
        throw new UserError(
          `${formatSpan(span)}: There is a tree called \`${name}\` already. Give this one another name.`,
        );
      }
      trees.push({ name, ports, children: [], root, span });
      return maker(name, sides) as never;
    },

    main(child) {
      const span = callerSpan();
      const main = { name: "main", ports: [], children: [], root: nodeOf(child, span), span };
      const parts = { trees: [main, ...trees], leaves: [], globals: [...globals], rules: [] };
      return { file: span.file, entry: "main", ...parts, sources: new Map() };
    },
  };
}
