import type { Document, GlobalDeclaration, Rule, TreeDefinition } from "../../language/model.js";
import { flatten, type CheckedTree } from "../checked.js";
import type { CheckedNode } from "../nodes/node-type.js";
import type { RobotShape } from "../shape.js";
import type { Variable } from "../value.js";
import type { Definitions } from "./definitions.js";
import { comparisonsIn, reportMisspeltEnums } from "./enums.js";
import { Expander, type Tools } from "./expand.js";
import { Expressions } from "./expressions.js";
import type { Findings } from "./findings.js";
import { isFraction } from "./gains.js";
import { reportWrongUnits } from "./notation.js";
import { PortBinder } from "./ports.js";
import { Ranges } from "./ranges.js";
import { RuleChecker } from "./rules.js";
import { Blackboard, Scope } from "./scope.js";
import { declaredType, Parameters, plainValue } from "./subtrees.js";
import { Typing } from "./typing.js";
import { reportUnwritten } from "./unwritten.js";

const ROLES = {
  param: "param",
  "stored var": "stored",
  var: "variable",
  const: "variable",
} as const;

/** Resolves some trees of a document against one blackboard, and judges them together. */
export class Resolver {
  private readonly tools: Tools;
  private readonly expander: Expander;
  private readonly ranges: Ranges;
  private readonly roots: CheckedNode[] = [];

  constructor(
    document: Document,
    shape: RobotShape,
    definitions: Definitions,
    findings: Findings,
    stubbing: Pick<Tools, "allowStubs" | "standIns">,
  ) {
    const typing = new Typing(findings);
    const expressions = new Expressions(findings, typing);
    this.tools = {
      findings,
      definitions,
      ...stubbing,
      expressions,
      blackboard: new Blackboard(findings, shape),
      ports: new PortBinder(findings, expressions),
      parameters: new Parameters(typing),
    };
    this.expander = new Expander(this.tools);
    this.ranges = new Ranges(findings, typing);
    const { globals } = document;
    for (const global of globals.filter(({ implied }) => !implied)) this.declare(global);
    for (const global of globals.filter(({ implied }) => implied)) {
      if (!this.tools.blackboard.shared.has(global.name)) this.declare(global);
    }
  }

  hasUsed(tree: TreeDefinition): boolean {
    return this.expander.hasUsed(tree.name);
  }

  /** Rules are written for the main tree, so one that `isOther` may lack what they speak of. */
  add(tree: TreeDefinition, rules: readonly Rule[] = [], isOther = false): CheckedTree {
    const { findings, blackboard } = this.tools;
    const { root, scope } = this.expander.expandRoot(tree);
    this.roots.push(root);
    const checker = new RuleChecker(this.tools, scope, rules.length > 0 ? root : undefined);
    const kept = rules.filter((rule) => {
      const lack = isOther && checker.lackOf(rule);
      if (!lack) return true;
      const message = `this is left out, as \`${tree.name}\` has no \`${lack}\``;
      findings.warn("rule-left-out", rule.span, message);
      return false;
    });
    const { variables } = blackboard;
    return { root, variables, stubs: this.expander.stubs, rules: checker.check(kept) };
  }

  /** For a file with no tree to run. The rest of its rules are checked in a file that imports it. */
  checkAlone(rules: readonly Rule[]): void {
    const checker = new RuleChecker(this.tools, new Scope(this.tools.blackboard, ""));
    checker.check(rules.filter((rule) => !checker.lackOf(rule)));
  }

  /** Makes the checks that must wait until every use of every variable has been seen. */
  finish(): void {
    const { findings, blackboard, expressions, ports, parameters, allowStubs } = this.tools;
    expressions.typing.settle();
    expressions.reportOpenedRefs();
    this.ranges.settle();
    ports.settle(allowStubs);
    parameters.settle();
    ports.reportBadSettings();
    this.reportStoredRefs();
    const nodes = this.roots.flatMap(flatten);
    reportUnwritten(blackboard, comparisonsIn(nodes), allowStubs);
    reportMisspeltEnums(nodes, blackboard);
    for (const node of nodes) {
      node.type.validate?.(node, findings);
      reportWrongUnits(node, findings);
    }
  }

  /** For trees that nothing uses: whichever tree comes to use them may set a top-level variable. */
  assumeGlobalsWritten(): void {
    for (const variable of this.tools.blackboard.variables) variable.writers++;
  }

  private reportStoredRefs(): void {
    const { findings, blackboard } = this.tools;
    for (const { name, role, type, initial } of blackboard.variables) {
      if (role !== "stored" || type.settled !== "ref" || !initial) continue;
      const hint = "An int, a bool, a symbol or a gain of `Pid` can be.";
      findings.error(
        "type-clash",
        initial.span,
        `\`${name}\` is a ref, which cannot be stored`,
        hint,
      );
    }
  }

  private declare(global: GlobalDeclaration): void {
    const { findings, blackboard, expressions } = this.tools;
    const { kind, name, value, span } = global;
    findings.spend(span);
    if (blackboard.shared.has(name)) {
      const owner = blackboard.isHardware(name) ? "a sensor or an output" : "a top-level variable";
      const message = `\`${name}\` is already the name of ${owner}`;
      findings.error("repeated-name", span, message, "Give it another name.");
      return;
    }
    const variable: Variable = {
      name,
      role: ROLES[kind],
      type: declaredType(global, findings),
      isReadOnly: kind === "const",
      writers: 0,
    };
    if (value) {
      variable.initial = expressions.typing.literal(
        plainValue(value, findings)!,
        value.span,
        value,
      );
      variable.initial.type.join(variable.type);
      // It is a gain even to the trees that do not use it.
      if (kind === "stored var" && isFraction(variable.initial)) {
        expressions.typing.gains.given.push(variable.type);
      }
      if (variable.isReadOnly) variable.constant = variable.initial;
    }
    if (global.range) this.ranges.declare(variable, global.range);
    blackboard.share(variable);
  }
}
