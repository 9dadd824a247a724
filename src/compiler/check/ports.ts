import { adviceOf, respell, withFix, type Hint } from "../../base/advice.js";
import { formatSpan, type Span } from "../../base/span.js";
import { ARROWS, isName } from "../../language/btc/operators.js";
import { isBlank, looksLikeEnum } from "../../language/loose-text.js";
import type { Direction, PortMapping } from "../../language/model.js";
import { DECIMAL_RANGE } from "../decimal.js";
import type { PortSpec } from "../nodes/node-type.js";
import { convert, literalOf, type Literal, type Value, type Variable } from "../value.js";
import type { Expressions } from "./expressions.js";
import { listNames, type Findings } from "./findings.js";
import { reportMissingPort, valueOf, type Scope } from "./scope.js";
import { article, Type } from "./type.js";

const ROLES: Record<Direction, string> = { in: "an input", out: "an output", inout: "two-way" };

export interface PortUse {
  readonly name: string;
  readonly span: Span;
  readonly ports: readonly PortMapping[];
  readonly explicit?: boolean;
}

export interface BoundPorts {
  readonly inputs: Map<string, Value>;
  readonly outputs: Map<string, Variable>;
}

/** A subtree's port that was left empty, and the variable that stands for it. */
interface Blank {
  readonly variable: Variable;
  readonly use: PortUse;
  readonly mapping: PortMapping;
}

/** Matches a node's port mappings with the ports that it has. */
export class PortBinder {
  private readonly limited: { value: Value; spec: PortSpec; span: Span; place: string }[] = [];
  private readonly presets: Variable[] = [];
  private readonly blanks: Blank[] = [];
  private readonly refusedBlanks = new Set<Variable>();

  constructor(
    private readonly findings: Findings,
    private readonly expressions: Expressions,
  ) {}

  bind(
    use: PortUse,
    scope: Scope,
    specs: ReadonlyMap<string, PortSpec>,
    otherPorts?: PortSpec,
  ): BoundPorts {
    const bound: BoundPorts = { inputs: new Map(), outputs: new Map() };
    const mappings = new Map<string, PortMapping>();
    for (const mapping of use.ports) {
      this.findings.spend(mapping.span);
      if (mappings.has(mapping.port)) {
        const message = `\`${mapping.port}\` is given twice, and only the last counts`;
        this.findings.warn("repeated-port", mapping.span, message, "Remove one of them.");
      }
      if (!isLeftBlank(mapping, specs.get(mapping.port))) mappings.set(mapping.port, mapping);
    }

    const misspelt = new Set<string | undefined>();
    for (const mapping of mappings.values()) {
      const spec = specs.get(mapping.port) ?? otherPorts;
      if (spec) this.bindMapped(use, mapping, spec, scope, bound);
      else misspelt.add(this.reportUnknown(use, mapping, specs, scope));
    }
    for (const [port, spec] of specs) {
      this.findings.spend(use.span);
      const isGuessed = misspelt.has(port);
      if (!mappings.has(port) && !isGuessed) this.bindUnmapped(use, port, spec, scope, bound);
    }
    return bound;
  }

  /** For a node whose ports are unknown. A variable with no arrow to it may be written. */
  bindBlindly({ ports }: PortUse, scope: Scope): void {
    for (const { direction, value } of ports) {
      this.findings.spend(value.span);
      if (value.kind === "number") continue;
      if (value.kind === "text" && value.loose) {
        this.findings.learnt.blindTexts.set(formatSpan(value.span), value.value);
      } else if (value.kind !== "name") this.expressions.resolve(value, scope);
      else if (direction === "in") scope.read(value.name, { span: value.span, lenient: true });
      else if (direction) scope.write(value.name, value.span);
      else excuse(value.name, scope);
    }
  }

  /** To be called once every write is known, and types are settled. */
  settle(lenient: boolean): void {
    for (const variable of this.presets) {
      if (variable.writers === 0) variable.constant = variable.initial;
      if (variable.writers > 0 || variable.tracked) {
        this.findings.learnt.firstValues.add(formatSpan(variable.initial!.span));
      }
    }
    for (const blank of this.blanks) this.settleBlank(blank, lenient);
  }

  /** A subtree that only reads a port that was left empty has the empty text, if text will do. */
  private settleBlank({ variable, use, mapping }: Blank, lenient: boolean): void {
    if (variable.writers > 0) return;
    const { type } = variable;
    const { port, span } = mapping;
    if (type.known === "ref" || type.join(new Type("symbol"))) {
      variable.initial = variable.constant = { kind: "literal", written: "", type, span };
      return;
    }
    variable.writers++;
    if (!lenient) this.refusedBlanks.add(variable);
    this.findings.add({
      severity: lenient ? "warning" : "error",
      code: "missing-port",
      span,
      message: `\`${use.name}\` reads \`${port}\`, which is left empty`,
      hint: "Fill it in, or give it a default in `TreeNodesModel`.",
    });
  }

  /** To be called once types are settled and constants are known. */
  reportBadSettings(): void {
    for (const { value, spec, span, place } of this.limited) {
      const literal = literalOf(value);
      if (spec.gain) this.checkGain(value, span, place);
      else if (literal) this.checkLimits(literal, spec, place);
      else if (
        spec.fixed &&
        !(value.kind === "variable" && this.refusedBlanks.has(value.variable))
      ) {
        const hint = "Write a plain number, `true`, `false` or text here.";
        this.findings.error(
          "not-constant",
          span,
          `${place} cannot change while the tree runs`,
          hint,
        );
      }
    }
  }

  /** A decimal has been checked with the other literals. A `const` may be a ref elsewhere. */
  private checkGain(value: Value, span: Span, place: string): void {
    const type = value.type.settled;
    const literal = literalOf(value);
    if (type === "decimal" || (!literal && type === "int")) return;
    if (literal && convert(literal.written, "decimal") !== undefined) return;
    const message = literal
      ? `${place} cannot be \`${JSON.stringify(literal.written)}\``
      : `${place} needs a number, but this is ${article(type)}`;
    const hint =
      type === "ref" && !literal
        ? "What a leaf takes or gives as a `ref` cannot be a gain too. Give each its own variable."
        : `Use ${DECIMAL_RANGE}.`;
    this.findings.error("type-clash", span, message, hint);
  }

  private checkLimits({ written, type, span }: Literal, spec: PortSpec, place: string): void {
    const { min = -Infinity, max = Infinity, choices } = spec;
    const value = convert(written, type.settled);
    if (typeof value === "number" && (value < min || value > max)) {
      const hint = max === Infinity ? `Use ${min} or more.` : `Use ${min} to ${max}.`;
      const message = `${value} is out of range for ${place}`;
      const cause = `${value} is outside ${min} to ${max}`;
      this.findings.add({ severity: "error", code: "out-of-range", span, message, hint }, cause);
    } else if (typeof value === "string" && choices && !choices.includes(value)) {
      const hint = `Use one of ${listNames(choices.map((choice) => `"${choice}"`))}.`;
      this.findings.error("out-of-range", span, `${place} cannot be \`"${value}"\``, hint);
    }
  }

  private bindMapped(
    use: PortUse,
    mapping: PortMapping,
    spec: PortSpec,
    scope: Scope,
    bound: BoundPorts,
  ): void {
    const { port, direction, value, span } = mapping;
    const arrow = ARROWS[spec.direction];
    const place = `\`${port}\` of \`${use.name}\``;
    const isLiteral = value.kind === "number" || value.kind === "bool" || value.kind === "text";
    if (spec.alias && isLiteral) {
      const variable = scope.create(`${use.name}.${port}`);
      if (isBlank(value)) this.blanks.push({ variable, use, mapping });
      else {
        variable.initial = this.expressions.resolve(value, scope) as Literal;
        variable.initial.type.join(variable.type);
        this.presets.push(variable);
      }
      this.connect(bound, port, spec, valueOf(variable), value.span, place);
      return;
    }
    if (direction && direction !== spec.direction) {
      const message = `${place} is ${ROLES[spec.direction]}, so its arrow is \`${arrow}\``;
      const shown = value.kind === "name" ? value.name : port;
      const hint = this.findings.spellingAt(span).turnArrow?.(port, arrow, shown);
      const turn = respell(ARROWS[direction], arrow);
      this.findings.error("wrong-arrow", span, message, withFix(hint, turn));
      if (value.kind === "name") excuse(value.name, scope);
      return;
    }

    if (spec.direction === "in") {
      const read = { span: value.span, lenient: spec.lenient };
      const input =
        value.kind === "name"
          ? scope.read(value.name, read)
          : this.expressions.resolve(value, scope);
      this.connect(bound, port, spec, input, value.span, place);
    } else if (value.kind === "name" && spec.alias && scope.find(value.name).kind === "variable") {
      const variable = scope.read(value.name, { span: value.span, lenient: true, handsOn: true });
      this.connect(bound, port, spec, variable, value.span, place);
    } else if (value.kind === "name") {
      this.connect(
        bound,
        port,
        spec,
        valueOf(scope.write(value.name, value.span)),
        value.span,
        place,
      );
    } else {
      const name = value.kind === "text" && isName(value.value) ? value.value : port;
      // Version 3 reads the text of a two-way port, so there only a name is taken for a key.
      if (spec.direction === "out" || (value.kind === "text" && value.value === name)) {
        this.findings.learnt.outputs.add(formatSpan(value.span));
      }
      const hint = this.findings.spellingAt(value.span).writeToVariable(port, arrow, name);
      this.findings.error(
        "not-a-variable",
        value.span,
        `${place} needs a variable to write to`,
        hint,
      );
      excuse(name, scope);
    }
  }

  private bindUnmapped(
    { name, span, explicit }: PortUse,
    port: string,
    spec: PortSpec,
    scope: Scope,
    bound: BoundPorts,
  ): void {
    const connect = (value: Value): void =>
      this.connect(bound, port, spec, value, span, `\`${port}\` of \`${name}\``);
    const initial =
      spec.default === undefined
        ? undefined
        : this.expressions.typing.literal(
            spec.default,
            spec.writtenDefault?.span ?? span,
            spec.writtenDefault,
          );
    // A distance must not become a speed by accident, nor a result reach a pin.
    const meansVariable = spec.implicit && !explicit && !initial && !scope.isHardware(port);

    if (spec.optional) return;
    const isEnum = looksLikeEnum(port) && scope.blackboard.shared.has(port);
    if (spec.alias && explicit && (isEnum || scope.isHardware(port))) {
      connect(scope.find(port));
    } else if (spec.direction !== "in") {
      const variable = meansVariable ? scope.write(port, span) : scope.create(`${name}.${port}`);
      if (initial) {
        variable.initial = initial;
        initial.type.join(variable.type);
      }
      connect(valueOf(variable));
    } else if (initial) {
      connect(initial);
    } else if (meansVariable) {
      connect(scope.read(port, { span, unmappedOn: name, lenient: spec.lenient && !spec.type }));
    } else {
      reportMissingPort(this.findings, name, port, span);
    }
  }

  private connect(
    bound: BoundPorts,
    port: string,
    spec: PortSpec,
    value: Value,
    span: Span,
    place: string,
  ): void {
    if (spec.type) this.expressions.typing.expect(value, spec.type, span, place);
    if (spec.gain) this.expressions.typing.gains.given.push(value.type);
    if (spec.direction !== "out") bound.inputs.set(port, value);
    if (value.kind === "variable") {
      if (spec.direction !== "in") bound.outputs.set(port, value.variable);
      if (spec.tracked) value.variable.tracked = true;
    }
    this.limited.push({ value, spec, span, place });
  }

  /** Returns the port that was probably meant. */
  private reportUnknown(
    use: PortUse,
    { port, value, span }: PortMapping,
    specs: ReadonlyMap<string, PortSpec>,
    scope: Scope,
  ): string | undefined {
    const hint =
      this.findings.suggest(port, `ports of ${use.name}`, () => specs.keys()) ??
      (specs.size ? `Its ports are ${listNames(specs.keys())}.` : "It takes no ports.");
    this.findings.error("unknown-port", span, `\`${use.name}\` has no port \`${port}\``, hint);
    if (value.kind === "name") excuse(value.name, scope);
    return adviceOf(hint).fixes?.find((fix) => fix.kind === "respell")?.meant;
  }
}

/** An empty attribute is a port left out, unless the port must be given and text will do. */
export function isLeftBlank({ value }: PortMapping, spec?: PortSpec): boolean {
  if (!isBlank(value)) return false;
  if (!spec || spec.optional || spec.default !== undefined) return true;
  const type = typeof spec.type === "object" ? spec.type.known : spec.type;
  return type === "int" || type === "bool" || (spec.direction !== "in" && !spec.alias);
}

/** A mapping in error may have been meant to write this variable, so its readers are not blamed. */
function excuse(name: string, scope: Scope): void {
  const value = scope.find(name);
  if (value.kind === "variable" && !value.variable.initial) value.variable.writers++;
}

export function expectChildCount(
  { name, span }: Pick<PortUse, "name" | "span">,
  count: number,
  [least, most]: readonly [number, number],
  findings: Findings,
): void {
  if (count >= least && count <= most) return;
  const plural = (n: number): string => `${n || "no"} child${n === 1 ? "" : "ren"}`;
  let wanted = `${least} to ${plural(most)}`;
  if (least === most) wanted = plural(least);
  if (most === Infinity) wanted = `at least ${plural(least)}`;
  const { addChildren, removeChildren } = findings.spellingAt(span);
  let hint: Hint = addChildren;
  if (count > most) hint = most ? "Group them in a `Sequence`." : removeChildren;
  if (count > most && most === 1) hint = withFix(hint, { kind: "group" });
  const message = `\`${name}\` takes ${wanted}, but has ${count || "none"}`;
  findings.error("wrong-child-count", span, message, hint);
}
