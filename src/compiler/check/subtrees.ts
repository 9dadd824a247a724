import type { Expression, PortDeclaration, TreeDefinition } from "../../language/model.js";
import type { PortSpec } from "../nodes/node-type.js";
import { literalOf, type Literal, type Value, type Variable } from "../value.js";
import type { Findings } from "./findings.js";
import type { BoundPorts } from "./ports.js";
import type { Scope } from "./scope.js";
import { isTypeName, Type, TYPE_NAMES } from "./type.js";
import type { Typing } from "./typing.js";

/** The value of a default or of a top-level variable, which is set before anything runs. */
export function plainValue(
  expression: Expression | undefined,
  findings: Findings,
): Literal["written"] | undefined {
  if (!expression) return undefined;
  const { kind, span } = expression;
  if (kind === "number" || kind === "bool" || kind === "text") return expression.value;
  const hint =
    "Write a plain number, `true`, `false`, text, or a sum of whole numbers and `const`s.";
  findings.error("not-constant", span, "this value must be known before the tree runs", hint);
  return 0;
}

/** The crate ignores type names, so one that is not ours leaves the type to be inferred. */
export function declaredType(
  { type, span }: Pick<PortDeclaration, "type" | "span">,
  findings: Findings,
): Type {
  if (isTypeName(type)) return new Type(type);
  const guess = type && /^[a-z]+$/.test(type) && findings.suggest(type, "types", () => TYPE_NAMES);
  if (guess) findings.warn("unknown-type", span, `unknown type \`${type}\``, guess);
  return new Type();
}

/** The ports of one use of a subtree or of a declared leaf. */
export function declaredPorts(
  ports: readonly PortDeclaration[],
  findings: Findings,
  { alias, optional }: Pick<PortSpec, "alias" | "optional"> = {},
): Map<string, PortSpec & { type: Type }> {
  return new Map(
    ports.map((port) => [
      port.name,
      {
        direction: port.direction,
        type: declaredType(port, findings),
        default: plainValue(port.default, findings),
        writtenDefault: port.default,
        implicit: true,
        alias: alias && port.direction === "inout",
        optional,
        lenient: !isTypeName(port.type),
      },
    ]),
  );
}

/** The `in` parameters of all subtree uses, outermost first, with what each is given. */
export class Parameters {
  private readonly given: { parameter: Variable; argument: Value }[] = [];

  constructor(private readonly typing: Typing) {}

  /** Declares a tree's parameters in its scope, and returns those that are copied. */
  declare(
    tree: TreeDefinition,
    specs: ReadonlyMap<string, PortSpec & { type: Type }>,
    { inputs, outputs }: BoundPorts,
    scope: Scope,
  ): Map<string, Variable> {
    const copied = new Map<string, Variable>();
    for (const [name, spec] of specs) {
      const callers = outputs.get(name);
      if (spec.direction === "inout" && callers) {
        scope.declare(name, callers);
        continue;
      }
      const parameter = scope.declare(name);
      const argument = inputs.get(name);
      parameter.type.join(spec.type);
      copied.set(name, parameter);
      if (spec.direction === "out") parameter.tracked = true;
      else parameter.writers++;
      if (argument) {
        this.given.push({ parameter, argument });
      } else if (spec.default !== undefined) {
        parameter.initial = this.typing.literal(
          spec.default,
          spec.writtenDefault?.span ?? tree.span,
          spec.writtenDefault,
        );
        parameter.initial.type.join(parameter.type);
      }
    }
    return copied;
  }

  /** To be called once every write is known. */
  settle(): void {
    for (const { parameter, argument } of this.given) {
      if (parameter.writers === 1) parameter.constant = literalOf(argument);
    }
    // An unset argument is not copied in, which shows only if the subtree asks, or writes too.
    for (const { parameter, argument } of this.given.toReversed()) {
      if (argument.kind === "variable" && (parameter.tracked || parameter.writers > 1)) {
        argument.variable.tracked = true;
      }
    }
  }
}
