import { Call, Slot } from "../../runtime/abi.js";
import { flatten, type CheckedTree } from "../checked.js";
import * as ir from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { CheckedNode, Lowering } from "../nodes/node-type.js";
import { layoutOf, type Layout, type RobotShape } from "../shape.js";
import type { MappedLog } from "../tree-map.js";
import { literalOf, type Value, type Variable } from "../value.js";
import { outcomesOf, testOf, valueOf, type Code, type Lowered, type Outcomes } from "./code.js";
import { Motion } from "./motion.js";
import { FULL_SPEED, MotorRequests, type MotorRequest } from "./motors.js";
import { randomNumber } from "./random.js";
import { callRuntime } from "./requests.js";
import { Rules } from "./rules.js";
import { Slots } from "./slots.js";
import { survey, type Survey } from "./survey.js";

/** Clean-up that is under way for a node. */
interface CleanUp {
  /** True while a halt is its cause. */
  readonly halting: Expr;
  readonly owner: CheckedNode;
  /** A slot with the number of the last tick on which the owner ran. */
  readonly lastRan?: number;
}

/** Walks a checked tree, and has each node's type lower it. */
export class Lowerer implements Lowering {
  readonly layout: Layout;
  readonly nodes: readonly CheckedNode[];
  readonly slots: Slots;
  readonly motors: MotorRequests;
  readonly motion?: Motion;
  readonly rules: Rules;
  readonly random: Expr = randomNumber();
  readonly outcomes = new Map<CheckedNode, Outcomes>();
  readonly logs: MappedLog[] = [];
  readonly uses: string[] = [];
  private readonly survey: Survey;
  private readonly cleanUps: CleanUp[] = [];
  private readonly haltHandlers: Expr[] = [];
  private current: CheckedNode;

  /** To trace, it takes the outcomes of a plain lowering, so that both use the same slots. */
  constructor(
    tree: CheckedTree,
    shape: RobotShape,
    private readonly traceWith?: ReadonlyMap<CheckedNode, Outcomes>,
  ) {
    this.current = tree.root;
    this.layout = layoutOf(shape);
    this.nodes = flatten(tree.root);
    this.survey = survey(tree.root);
    const { contested, withdrawable } = this.survey;
    const inputs = this.nodes.flatMap((node) => [...node.inputs.values()]);
    this.slots = new Slots(tree.variables, inputs, contested, this.layout.firstFree);
    this.motors = new MotorRequests(this.slots, withdrawable.size > 0);
    this.motion = shape.drivetrain && new Motion(shape.drivetrain, shape.tickMs, this.slots);
    this.rules = new Rules(tree.rules, this.slots, traceWith !== undefined);
  }

  child(node: CheckedNode): Code {
    const isBranch = node.children.length > 0 && this.survey.haltedByParent.has(node);
    return isBranch ? this.motors.branch(() => this.lower(node)) : this.lower(node);
  }

  private lower(node: CheckedNode): Code {
    const parent = this.current;
    this.current = node;
    const lowered = node.type.lower(node, this);
    const outcomes = this.traceWith?.get(node) ?? outcomesOf(lowered);
    const shown = this.traceWith ? this.traced(lowered) : lowered;
    this.current = parent;
    this.outcomes.set(node, outcomes);
    const code = this.rules.watch(node, { ...shown, halt: lowered.halt ?? [], outcomes });
    return { ...code, halt: ir.shared(code.halt) };
  }

  children(node: CheckedNode): Code[] {
    return node.children.map((child) => this.child(child));
  }

  private traced(lowered: Lowered): Lowered {
    const value: Expr = { kind: "trace", tag: this.number, operand: valueOf(lowered) };
    return lowered.test ? testOf(value) : { tick: [ir.exit(value)] };
  }

  get number(): number {
    return this.survey.numbers.get(this.current)!.first;
  }

  state(): number {
    return this.slots.newState();
  }

  input(port: string): Expr {
    return this.value(this.current.inputs.get(port)!);
  }

  /** `moved` gives the slot to read in place of another. */
  value(value: Value, moved?: ReadonlyMap<number, number>): Expr {
    if (value.kind === "writes") return this.writes(value.variable);
    if (value.kind !== "operation") {
      const literal = literalOf(value);
      if (literal) return ir.constant(this.slots.wordOf(literal));
      const { slot } = this.slots.homes.get((value as { variable: Variable }).variable)!;
      return value.type.settled === "ref" ? ir.constant(slot) : ir.load(moved?.get(slot) ?? slot);
    }
    const operands = value.operands.map((operand) => this.value(operand, moved));
    const [first, second, third] = operands;
    switch (value.operator) {
      case "not":
      case "abs":
        return ir[value.operator](first);
      case "and":
      case "or":
        return ir[value.operator](operands);
      case "select":
        return ir.select(first, second, third);
      default:
        return ir.binary(first, value.operator, second);
    }
  }

  isSet(value: Value): Expr {
    return value.kind === "variable"
      ? ir.binary(this.writes(value.variable), "!=", 0)
      : ir.constant(1);
  }

  private writes(variable: Variable): Expr {
    const slot = this.slots.homes.get(variable)?.writes;
    return slot === undefined ? ir.constant(1) : ir.load(slot);
  }

  assign(variable: Variable, value: ir.Operand): Block {
    return ir.when(this.mayWrite(variable), this.update(variable, value));
  }

  update(variable: Variable, value: ir.Operand): Block {
    const { slot } = this.slots.homes.get(variable)!;
    const { range, type } = variable;
    const write =
      type.settled === "ref"
        ? [ir.store(Slot.A, slot), ir.store(Slot.B, value), callRuntime(Call.CopyRef)]
        : ir.store(slot, range ? ir.clamp(value, range.min, range.max) : value);
    return ir.block(write, this.noteWrite(variable));
  }

  mayWrite(variable: Variable): Expr {
    const { writer } = this.slots.homes.get(variable)!;
    if (writer === undefined) return ir.constant(1);
    return ir.and(
      this.cleanUps.map(({ halting, owner, lastRan }) => {
        const { first, last } = this.survey.numbers.get(owner)!;
        // If the owner has run in this tick, the nodes before it came first, and succeed nothing.
        const hasRun = lastRan === undefined ? [] : [ir.slotIs(lastRan, "==", ir.load(Slot.Ticks))];
        const isOwn = ir.and([
          ir.or([ir.slotIs(writer, ">", first), ...hasRun]),
          ir.slotIs(writer, "<=", last + 1),
        ]);
        return ir.or([ir.not(halting), ir.slotIs(writer, "==", 0), isOwn]);
      }),
    );
  }

  noteWrite(variable: Variable): Block {
    const { writes, writer } = this.slots.homes.get(variable)!;
    return ir.block(
      writes !== undefined && (variable.counted ? ir.increase(writes) : ir.store(writes, 1)),
      writer !== undefined && ir.when(ir.not(this.halting), ir.store(writer, this.number + 1)),
    );
  }

  isContested(variable: Variable): boolean {
    return this.survey.contested.has(variable);
  }

  runMarker(): { lastRan?: number; mark: Block } {
    if (!this.survey.haltedAsTicked.has(this.current)) return { mark: [] };
    const lastRan = this.state();
    return { lastRan, mark: [ir.store(lastRan, ir.load(Slot.Ticks))] };
  }

  cleanUp<T>(halting: Expr, lower: () => T, lastRan?: number): T {
    this.cleanUps.push({ halting, owner: this.current, lastRan });
    const lowered = lower();
    this.cleanUps.pop();
    return lowered;
  }

  haltHandler<T>(halting: Expr, lower: () => T): T {
    this.haltHandlers.push(halting);
    const lowered = lower();
    this.haltHandlers.pop();
    return lowered;
  }

  private get halting(): Expr {
    return ir.or(this.cleanUps.map(({ halting }) => halting));
  }

  motorRequest(length: "instant" | "finite" | "endless"): MotorRequest & { hasSay: Expr } {
    const withdrawable = length !== "instant" && this.survey.withdrawable.has(this.current);
    const request = this.motors.add(withdrawable, length === "finite");
    const hasSay = ir.not(ir.or([this.halting, ...this.haltHandlers]));
    const { number } = this;
    const ask: MotorRequest["ask"] = (...speeds) => {
      const capped = speeds.map((speed) => ir.clamp(speed, -FULL_SPEED, FULL_SPEED));
      return ir.when(hasSay, [this.rules.noteRequest(number, capped), request.ask(...speeds)]);
    };
    return { ...request, hasSay, ask };
  }
}
