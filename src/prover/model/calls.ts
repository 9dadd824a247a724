import type { CompiledTree } from "../../compiler/compile.js";
import { LARGEST_DECIMAL, MILLIONTHS, type ValueType } from "../../compiler/decimal.js";
import { portSlots, type OutputSlot } from "../../compiler/leaf-glue.js";
import { layoutOf } from "../../compiler/shape.js";
import type { Request } from "../../ir/types.js";
import { Answer, Call, Limit, Phase, Slot, Wrote } from "../../runtime/abi.js";
import { ANY_WORD, TRUTH, type Bounds } from "../terms/arithmetic.js";
import type { Pool, Way } from "./pool.js";
import { all, any, choose, constant, FALSE, not, variable, type Term } from "../terms/terms.js";

/** Something that a leaf may write: a port, or its request for the motors. */
export interface LeafWrite {
  readonly isWritten: Term;
  /** It is of the wrong type. */
  readonly isNonsense: Term;
  readonly values: readonly Term[];
}

/** One place in a step at which a leaf may be called, and all that it may do there. */
export interface LeafCall {
  readonly leaf: string;
  readonly phase: Phase;
  readonly isMade: Term;
  readonly throws: Term;
  /** An `Answer`, or 0 for nonsense. */
  readonly answer: Term;
  readonly ports: ReadonlyMap<OutputSlot, LeafWrite>;
  readonly drive?: LeafWrite;
}

/** The words that something of this type can hold. */
export function boundsOfType(type: ValueType, { map, manifest }: CompiledTree): Bounds {
  if (type === "decimal")
    return { min: -LARGEST_DECIMAL * MILLIONTHS, max: LARGEST_DECIMAL * MILLIONTHS };
  if (type !== "symbol") return type === "bool" ? TRUTH : ANY_WORD;
  return { min: 0, max: map.texts.length - 1 + (manifest.texts.length > 0 ? Limit.NewTexts : 0) };
}

/** The runtime's side of one step: leaves that may do anything, and the ways in which a run ends. */
export class Calls {
  /** In the order in which they are made, in any one run of the step. */
  readonly leaves: LeafCall[] = [];
  hasThrown = FALSE;
  hasFinished = FALSE;
  /** What each lasting slot held when the first error was thrown. */
  private readonly atThrow = new Map<number, Term>();

  /** A fault only ends a run, so leaves are given none unless it could leave something in a `lasting` slot. */
  constructor(
    private readonly compiled: CompiledTree,
    private readonly pool: Pool,
    private readonly lasting: readonly number[],
  ) {}

  request({ call }: Request, way: Way): Term {
    if (call >= Call.FirstLeaf) return this.leaf(call - Call.FirstLeaf, way);
    if (call === Call.Finish) this.hasFinished = any([this.hasFinished, way.isTaken]);
    if (call === Call.BadResult || call === Call.BadOutput) this.throwOn(way);
    return FALSE;
  }

  /** What a lasting slot holds once the step is over, or has been cut short. */
  leftIn(slot: number): Term {
    const atEnd = this.pool.read(slot);
    return choose(this.hasThrown, this.atThrow.get(slot) ?? atEnd, atEnd);
  }

  private throwOn(way: Way): void {
    if (this.lasting.length === 0) return;
    const isFirst = all([way.isTaken, not(this.hasThrown)]);
    for (const slot of this.lasting) {
      const word = this.pool.read(slot, way);
      this.atThrow.set(slot, choose(isFirst, word, this.atThrow.get(slot) ?? word));
    }
    this.hasThrown = any([this.hasThrown, way.isTaken]);
  }

  private mishap(): Term {
    return this.lasting.length > 0 ? variable(TRUTH) : FALSE;
  }

  private leaf(number: number, way: Way): Term {
    const { compiled } = this;
    const { shape, manifest } = compiled;
    const phase: Phase = number % Phase.Count;
    const [name, leaf] = [...shape.leaves][manifest.uses[Math.floor(number / Phase.Count)]];
    const isMade = all([way.isTaken, not(this.hasThrown)]);
    const throws = this.mishap();
    this.throwOn(way.where(throws));

    const ports = portSlots(leaf, layoutOf(shape)).outputs.map((port): [OutputSlot, LeafWrite] => [
      port,
      // A ref goes to the refs, which generated code never looks into.
      this.write(
        port.type === "ref" ? [] : [port.slot],
        boundsOfType(port.type, compiled),
        port.wrote,
        way,
      ),
    ]);
    const isTick = phase === Phase.Tick;
    const drive =
      leaf.drives && isTick ? this.write([Slot.A, Slot.B], ANY_WORD, Slot.Asked, way) : undefined;
    const valid = leaf.test
      ? { min: Answer.False, max: Answer.True }
      : { min: Answer.Failure, max: Answer.Running };
    const answer = isTick ? choose(this.mishap(), FALSE, variable(valid, valid.max)) : FALSE;
    this.leaves.push({ leaf: name, phase, isMade, throws, answer, ports: new Map(ports), drive });
    return answer;
  }

  private write(slots: readonly number[], bounds: Bounds, wrote: number, way: Way): LeafWrite {
    const isWritten = variable(TRUTH);
    const isNonsense = slots.length > 0 ? this.mishap() : FALSE;
    const values = slots.map(() => variable(bounds));
    const writing = way.where(isWritten);
    slots.forEach((slot, place) => this.pool.write(slot, values[place], writing));
    this.pool.write(
      wrote,
      choose(isNonsense, constant(Wrote.Nonsense), constant(Wrote.Value)),
      writing,
    );
    return { isWritten, isNonsense, values };
  }
}
