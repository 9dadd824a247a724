import { formatSpan, type Span } from "../../base/span.js";
import { RUNNING } from "../../language/btc/operators.js";
import { printExpression, printRule } from "../../language/btc/print.js";
import type { Expression, Rule } from "../../language/model.js";
import { UNITS } from "../../language/units.js";
import { expressionsInRule, operandsOf } from "../../language/walk.js";
import { Result } from "../../runtime/abi.js";
import { flatten, type CheckedRule, type CheckedRules } from "../checked.js";
import type { Outcomes } from "../lower/code.js";
import type { CheckedNode } from "../nodes/node-type.js";
import { variablesIn, type Value, type Variable } from "../value.js";
import type { Tools } from "./expand.js";
import type { Findings } from "./findings.js";
import { operation, valueOf, type Scope } from "./scope.js";
import { Type } from "./type.js";

export const TICK_LENGTH = "tick.ms";
const MOTORS = ["motors.left", "motors.right"];
const LONGEST_WAIT_MS = 86_400_000;
const MOST_RULES = 100;

/** A variable or a reading, or with `isNode` what `running` asks about. */
interface Mention {
  readonly name: string;
  readonly isNode: boolean;
  readonly span: Span;
}

function mentionsIn(expression: Expression): Mention[] {
  const { span } = expression;
  if (expression.kind === "name") return [{ name: expression.name, isNode: false, span }];
  if (expression.kind !== "function" || expression.name !== RUNNING) {
    return operandsOf(expression).flatMap(mentionsIn);
  }
  const name = nodeNamedBy(expression);
  return name === undefined ? [] : [{ name, isNode: true, span: expression.operands[0].span }];
}

function nodeNamedBy({ operands }: Expression & { kind: "function" }): string | undefined {
  const [operand, extra] = operands;
  if (extra) return undefined;
  return operand.kind === "name"
    ? operand.name
    : operand.kind === "text"
      ? operand.value
      : undefined;
}

function factName({ name, isNode }: Mention): string {
  return isNode ? `${RUNNING}(${name})` : name;
}

/** Resolves a document's rules. They see what the tree that runs sees, and all its nodes. */
export class RuleChecker {
  private readonly nodes = new Map<string, CheckedNode[]>();
  private readonly watched = new Map<CheckedNode, Variable>();
  private tickLength?: Variable;

  constructor(
    private readonly tools: Tools,
    private readonly scope: Scope,
    root?: CheckedNode,
  ) {
    for (const node of root ? flatten(root) : []) {
      for (const name of new Set([node.label ?? node.name, node.name])) {
        if (!this.nodes.has(name)) this.nodes.set(name, []);
        this.nodes.get(name)!.push(node);
      }
    }
  }

  /** The first thing that a rule speaks of and that this tree lacks. */
  lackOf(rule: Rule): string | undefined {
    const isKnown = ({ name, isNode }: Mention): boolean =>
      isNode ? this.nodes.has(name) : this.scope.knows(name) || name === TICK_LENGTH;
    return expressionsInRule(rule)
      .flatMap(mentionsIn)
      .find((mention) => !isKnown(mention))?.name;
  }

  check(rules: readonly Rule[]): CheckedRules {
    const { findings } = this.tools;
    if (rules.length > MOST_RULES) {
      findings.giveUp(rules[MOST_RULES].span, `there are over ${MOST_RULES} rules`);
    }
    const stated = new Map<string, CheckedRule>();
    const assumptions = [];
    for (const rule of rules) {
      if (this.reportNodesAsValues(rule)) continue;
      if (rule.kind === "assume") {
        const { condition } = rule;
        assumptions.push({ text: printExpression(condition), condition: this.truth(condition) });
        continue;
      }
      const first = stated.get(rule.name);
      if (first) {
        const message = `there is a rule called \`${rule.name}\` already, at ${formatSpan(first.span)}`;
        findings.error("repeated-name", rule.span, message, "Give it another name.");
      }
      stated.set(rule.name, this.rule(rule));
    }
    const { watched, tickLength } = this;
    return { stated: [...stated.values()], assumptions, watched, tickLength };
  }

  /** Gives whether the rule names a node where it must have a value, as in `then Stop`. */
  private reportNodesAsValues(rule: Rule): boolean {
    const isNamedOrActs = ({ label, type }: CheckedNode): boolean =>
      label !== undefined || type.kind !== "condition";
    const strays = expressionsInRule(rule)
      .flatMap(mentionsIn)
      .filter(({ name, isNode }) => !isNode && !this.scope.knows(name))
      .filter(({ name }) => this.nodes.get(name)?.some(isNamedOrActs));
    for (const { name, span } of strays) {
      const hint = `Write \`${RUNNING}(${name})\`, or say what it does, as in \`motors.left == 0\`.`;
      const message = `\`${name}\` is a node, but a rule needs a value`;
      this.tools.findings.error("type-clash", span, message, hint);
    }
    return strays.length > 0;
  }

  private rule(rule: Exclude<Rule, { kind: "assume" }>): CheckedRule {
    const { kind, name, span } = rule;
    const condition = this.truth(rule.condition);
    const mentions = mentionsIn(rule.condition);
    const isMotor = (each: Mention): boolean => MOTORS.includes(factName(each));
    const facts = mentions
      .filter((each) => !isMotor(each))
      .map((each) => [factName(each), this.valueOf(each)] as const)
      .filter(([, value]) => value.kind !== "variable" || !value.variable.isReadOnly);
    const wait =
      rule.kind === "whenever"
        ? {
            trigger: this.truth(rule.trigger),
            text: printExpression(rule.trigger),
            ms: this.milliseconds(rule.within),
          }
        : undefined;
    const readsMotors = mentions.some(isMotor);
    return {
      kind,
      name,
      span,
      text: printRule(rule),
      condition,
      facts: new Map(facts),
      readsMotors,
      wait,
    };
  }

  private truth(expression: Expression): Value {
    const { expressions } = this.tools;
    if (
      !this.scope.knows(TICK_LENGTH) &&
      mentionsIn(expression).some(({ name }) => name === TICK_LENGTH)
    ) {
      this.tickLength = this.scope.declare(TICK_LENGTH, this.hidden(TICK_LENGTH, "int"));
    }
    return expressions.inRule(
      (call) => this.running(call),
      () => expressions.typed(expression, this.scope, "bool", "a rule"),
    );
  }

  private running(call: Expression & { kind: "function" }): Value {
    const { findings } = this.tools;
    const [mention] = mentionsIn(call);
    if (!mention) {
      const message = `\`${RUNNING}\` takes the label or the name of one node`;
      findings.error("unknown-node", call.span, message, "Write, say, `running(avoid)`.");
      return operation("or", "bool");
    }
    const { name, span } = mention;
    if (!this.nodes.has(name)) {
      const hint =
        findings.suggest(name, "labels", () => this.nodes.keys()) ??
        `Label a node, as in \`${name}: Sequence { ... }\`.`;
      findings.error("unknown-node", span, `no node has the label or the name \`${name}\``, hint);
    }
    findings.spend(span, this.nodes.get(name)?.length);
    return this.valueOf(mention);
  }

  private valueOf(mention: Mention): Value {
    if (!mention.isNode) return this.scope.find(mention.name);
    const flags = (this.nodes.get(mention.name) ?? []).map((node) => {
      if (!this.watched.has(node)) this.watched.set(node, this.hidden(factName(mention), "bool"));
      return valueOf(this.watched.get(node)!);
    });
    return operation("or", "bool", ...flags);
  }

  private hidden(name: string, type: "int" | "bool"): Variable {
    const variable: Variable = {
      name,
      role: "variable",
      type: new Type(type),
      writers: 1,
      isHidden: true,
    };
    this.tools.blackboard.variables.push(variable);
    return variable;
  }

  private milliseconds(within: Expression): number {
    const { findings } = this.tools;
    const hint = "Write a time of up to a day, such as `200ms`, or a `const` that is one.";
    if (within.kind !== "number") {
      findings.error(
        "not-constant",
        within.span,
        "this time must be known before the tree runs",
        hint,
      );
      return 0;
    }
    const { value, notation, span } = within;
    if (notation?.unit && UNITS[notation.unit].measure !== "time") {
      findings.error("wrong-unit", span, "this is a length, but `within` takes a time", hint);
    } else if (!Number.isInteger(value) || value < 0 || value > LONGEST_WAIT_MS) {
      findings.error("out-of-range", span, `${value} is out of range for \`within\``, hint);
    }
    return value;
  }
}

/** A rule about a node that always ends at once holds for no good reason. */
export function reportNeverRunning(
  { stated, watched }: CheckedRules,
  outcomes: ReadonlyMap<CheckedNode, Outcomes>,
  findings: Findings,
): void {
  const mayRun = new Map(
    [...watched].map(([node, flag]) => [flag, outcomes.get(node)!.has(Result.Running)]),
  );
  for (const { facts, span } of stated) {
    for (const [name, value] of facts) {
      if (!variablesIn(value).every((flag) => mayRun.get(flag) === false)) continue;
      const hint = "That node always ends in the tick in which it starts.";
      findings.warn("never-running", span, `\`${name}\` is never true`, hint);
    }
  }
}
