import { withFix } from "../../base/advice.js";
import type { Span } from "../../base/span.js";
import { Slot } from "../../runtime/abi.js";
import type { PortType } from "../../runtime/leaf.js";
import { ODOMETRY } from "../drivetrain.js";
import { SENT, type Output } from "../channels.js";
import type { RobotShape } from "../shape.js";
import type { Literal, Value, Variable } from "../value.js";
import type { Findings } from "./findings.js";
import { Type } from "./type.js";

/** How to speak of a read, should nothing turn out to write the variable. */
export interface Read {
  readonly span: Span;
  /** The crate allows it, so it is only worth a warning. */
  readonly lenient?: boolean;
  /** The node whose port of this name was left unmapped. */
  readonly unmappedOn?: string;
  /** It only hands the variable to a subtree. */
  readonly handsOn?: boolean;
}

/** Where a subtree is used. */
export interface Caller {
  readonly scope: Scope;
  /** The subtree's name. */
  readonly name: string;
  readonly span: Span;
}

/** The names that every tree sees, and the list of all variables. */
export class Blackboard {
  readonly variables: Variable[] = [];
  readonly shared = new Map<string, Value>();
  readonly scopes: Scope[] = [];

  constructor(
    readonly findings: Findings,
    shape: RobotShape,
  ) {
    const sensor = (name: string, type: PortType, slot?: number): Value =>
      this.share({ name, role: "sensor", type: new Type(type), slot, writers: 0 });

    for (const { name, type, slot, stale } of shape.sensors) {
      sensor(name, type, slot);
      if (!stale) continue;
      const age = sensor(`${name}.age`, "int", stale.ageSlot);
      const limit: Literal = {
        kind: "literal",
        written: stale.afterMs,
        type: new Type("int"),
        span: { file: "", line: 1, column: 1, length: 0 },
      };
      this.shared.set(`${name}.dead`, operation(">", "bool", age, limit));
    }
    for (const { name, type, min, max, slot } of shape.outputs) {
      const range = type === "int" ? { min, max } : undefined;
      this.share({ name, role: "output", type: new Type(type), slot, range, writers: 0 });
    }
    for (const { name, awaits } of shape.sensors) {
      const output = shape.outputs.find((each) => each.name === awaits);
      if (output) this.shared.set(name, this.onceSent(this.shared.get(name)!, output));
    }
    sensor("now", "int", Slot.Now);
    sensor("motors.left", "int", Slot.Left);
    sensor("motors.right", "int", Slot.Right);
    if (shape.drivetrain) for (const name of ODOMETRY) sensor(name, "int");
  }

  /** A truth that holds only while the device has been given the output's value. */
  private onceSent(truth: Value, { name, type, sentSlot: slot }: Output): Value {
    const sent: Variable = {
      name: name + SENT,
      role: "sensor",
      type: new Type(type),
      slot,
      writers: 0,
    };
    this.variables.push(sent);
    const isSent = operation("==", "bool", this.shared.get(name)!, valueOf(sent));
    return operation("and", "bool", truth, isSent);
  }

  share(variable: Variable): Value {
    const value = valueOf(variable);
    this.variables.push(variable);
    this.shared.set(variable.name, value);
    return value;
  }

  /** Whether the name stands for something on the robot, and not for a variable. */
  isHardware(name: string): boolean {
    const value = this.shared.get(name);
    if (value?.kind !== "variable") return value !== undefined;
    return value.variable.role === "sensor" || value.variable.role === "output";
  }
}

export function valueOf(variable: Variable): Value {
  return { kind: "variable", variable, type: variable.type };
}

export function operation(
  operator: Extract<Value, { kind: "operation" }>["operator"],
  type: PortType,
  ...operands: Value[]
): Value {
  return { kind: "operation", operator, operands, type: new Type(type) };
}

/** The variables of one use of one tree. As in the crate, a variable needs no declaration. */
export class Scope {
  readonly locals = new Map<string, Variable>();
  private readonly localNames = new Map<Variable, string>();
  readonly declared = new Set<string>();
  readonly reads: (Read & { name: string; variable: Variable })[] = [];
  /** Its caller, that one's caller, and so on. */
  readonly callers: ReadonlySet<Scope>;

  constructor(
    readonly blackboard: Blackboard,
    private readonly prefix: string,
    readonly caller?: Caller,
    readonly awaitsCaller = false,
  ) {
    this.callers = new Set(caller && [caller.scope, ...caller.scope.callers]);
    blackboard.scopes.push(this);
  }

  /** A variable of this tree that no name leads to. */
  create(name: string): Variable {
    const variable: Variable = {
      name: this.prefix + name,
      role: "variable",
      type: new Type(),
      writers: 0,
    };
    this.blackboard.variables.push(variable);
    return variable;
  }

  declare(name: string, variable = this.locals.get(name) ?? this.create(name)): Variable {
    this.name(name, variable);
    this.declared.add(name);
    return variable;
  }

  private name(name: string, variable: Variable): void {
    this.locals.set(name, variable);
    this.localNames.set(variable, name);
  }

  nameOf(variable: Variable): string | undefined {
    return this.localNames.get(variable);
  }

  knows(name: string): boolean {
    return this.locals.has(name) || this.blackboard.shared.has(name);
  }

  isHardware(name: string): boolean {
    return !this.locals.has(name) && this.blackboard.isHardware(name);
  }

  names(): string[] {
    const isReal = ([name, { writers }]: [string, Variable]): boolean =>
      writers > 0 || this.declared.has(name);
    const locals = [...this.locals].filter(isReal).map(([name]) => name);
    return [...locals, ...this.blackboard.shared.keys()];
  }

  /** Looks a name up without counting that as a read or a write. */
  find(name: string): Value {
    if (!this.knows(name)) this.name(name, this.create(name));
    const local = this.locals.get(name);
    return local ? valueOf(local) : this.blackboard.shared.get(name)!;
  }

  read(name: string, read: Read): Value {
    const value = this.find(name);
    if (value.kind === "variable") this.reads.push({ ...read, name, variable: value.variable });
    return value;
  }

  /** The variable of this name, which must be one that a tree may write to. */
  writable(name: string, span: Span): Variable {
    const value = this.find(name);
    const { findings } = this.blackboard;
    if (value.kind === "variable" && value.variable.isReadOnly) {
      const message = `\`${value.variable.name}\` is a \`const\`, so it cannot be written`;
      findings.error("write-to-const", span, message, "Declare it with `var` or `param`.");
      return this.create(name);
    }
    if (value.kind === "variable" && value.variable.role !== "sensor") return value.variable;
    findings.error(
      "write-to-sensor",
      span,
      `\`${name}\` is a reading, so it cannot be written`,
      name.startsWith("motors.") ? "Use `Drive`." : findings.spellingAt(span).compareOrRename,
    );
    return this.create(name);
  }

  write(name: string, span: Span): Variable {
    const variable = this.writable(name, span);
    variable.writers++;
    return variable;
  }
}

export function reportMissingPort(
  findings: Findings,
  node: string,
  port: string,
  span: Span,
): void {
  findings.error(
    "missing-port",
    span,
    `\`${node}\` needs its \`${port}\` port`,
    withFix(findings.spellingAt(span).addPort(node, port), { kind: "add-port", port }),
  );
}
