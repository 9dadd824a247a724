import type { Manifest } from "../../runtime/abi.js";
import { parseDecimal } from "../decimal.js";
import { convert, literalOf, type Literal, type Value, type Variable } from "../value.js";
import { outlastsStart, type MappedVariable } from "../tree-map.js";

export interface PoolUse {
  /** Words of node state. */
  readonly nodes: number;
  /** Words of variables. */
  readonly blackboard: number;
  readonly refs: number;
}

/** Where a variable is kept. */
export interface Home {
  /** A slot, or for a `ref` its number among the refs. */
  readonly slot: number;
  /** It is 0 until the variable is written. */
  readonly writes?: number;
  /** One more than the number of the node that has written it in this tick, or else 0. */
  readonly writer?: number;
}

/** Hands out the pool: what outlasts a start, then the other variables, then the nodes' state. */
export class Slots {
  readonly homes = new Map<Variable, Home>();
  private readonly textNumbers = new Map([["", 0]]);
  private readonly constants: unknown[] = [];
  private readonly constantRefs = new Map<Literal["written"], number>();
  private refCount = 0;
  private next: number;
  private readonly firstVolatile: number;
  private readonly firstState: number;

  constructor(
    all: readonly Variable[],
    inputs: readonly Value[],
    contested: ReadonlySet<Variable>,
    private readonly firstFree: number,
  ) {
    const variables = all.filter(({ constant }) => !constant);
    const slots = new Map<Variable, number>();
    this.placeRefs(variables, inputs, slots);
    this.next = firstFree;
    const place = (variable: Variable): void => {
      if (!slots.has(variable)) slots.set(variable, variable.slot ?? this.next++);
    };
    variables.filter(outlastsStart).forEach(place);
    this.firstVolatile = this.next;
    for (const variable of variables) {
      place(variable);
      this.homes.set(variable, {
        slot: slots.get(variable)!,
        writes: variable.tracked && variable.slot === undefined ? this.next++ : undefined,
        writer: contested.has(variable) ? this.next++ : undefined,
      });
    }
    this.firstState = this.next;
  }

  /** Refs that start with a value come first, so that the manifest lists them without gaps. */
  private placeRefs(
    variables: readonly Variable[],
    inputs: readonly Value[],
    slots: Map<Variable, number>,
  ): void {
    const isRef = ({ type }: Pick<Value, "type">): boolean => type.settled === "ref";
    for (const literal of inputs.map(literalOf)) {
      if (literal && isRef(literal) && !this.constantRefs.has(literal.written)) {
        this.constantRefs.set(literal.written, this.constants.push(literal.written) - 1);
      }
    }
    for (const variable of variables.filter(isRef)) {
      if (variable.initial) slots.set(variable, this.constants.push(variable.initial.written) - 1);
    }
    this.refCount = this.constants.length;
    for (const variable of variables.filter(isRef)) {
      if (!variable.initial) slots.set(variable, this.newRef());
    }
  }

  /** A word of node state, which is 0 at the start. */
  newState(): number {
    return this.next++;
  }

  newRef(): number {
    return this.refCount++;
  }

  symbol(text: string): number {
    if (!this.textNumbers.has(text)) this.textNumbers.set(text, this.textNumbers.size);
    return this.textNumbers.get(text)!;
  }

  /** The word that stands for a literal. */
  wordOf({ written, type }: Literal): number {
    if (type.settled === "ref") return this.constantRefs.get(written)!;
    if (type.settled === "decimal") return parseDecimal(String(written))!;
    return type.settled === "symbol"
      ? this.symbol(String(written))
      : Number(convert(written, type.settled));
  }

  get texts(): string[] {
    return [...this.textNumbers.keys()];
  }

  get usage(): PoolUse {
    return {
      nodes: this.next - this.firstState,
      blackboard: this.firstState - this.firstFree,
      refs: this.refCount,
    };
  }

  get mapped(): MappedVariable[] {
    const shown = [...this.homes].filter(([{ isHidden }]) => !isHidden);
    return shown.map(([{ name, role, type, range }, { slot, writes }]) => ({
      name,
      role,
      type: type.settled,
      slot,
      writes,
      ...(role === "param" && range && { range }),
    }));
  }

  /** The parts of the manifest that say what the pool holds at the start. */
  describe(): Pick<Manifest, "first" | "words" | "initial" | "params" | "constants"> {
    const initial: number[] = [];
    const params: [string, Manifest["params"][string]][] = [];
    for (const [variable, { slot, writes }] of this.homes) {
      if (variable.initial && writes !== undefined) initial.push(writes, 1);
      if (variable.type.settled === "ref") continue;
      const word = variable.initial ? this.wordOf(variable.initial) : 0;
      if (outlastsStart(variable)) params.push([variable.name, [slot, word]]);
      else if (word) initial.push(slot, word);
    }
    return {
      first: this.firstVolatile,
      words: this.next,
      initial,
      params: Object.fromEntries(params),
      constants: this.constants,
    };
  }
}
