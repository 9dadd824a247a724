import { binary, block, exit, load, routine, run, store, type Operand } from "../../ir/build.js";
import { addressOf, invoke, peek } from "../../ir/machine.js";
import type { Block, Expr } from "../../ir/types.js";

/** Places in the table at `process.env.EXPTR`, which is the same on every board. */
const EXPORTS = {
  lock: 0,
  unlock: 1,
  operate: 3,
  newInteger: 6,
  newBoolean: 8,
  integerOf: 10,
  call: 13,
  variableNamed: 14,
  fieldOf: 16,
};

export type Export = keyof typeof EXPORTS;

/** As a C string, the name of the global that holds Espruino's own state. */
const FIRST_VARIABLE = 0xff;
const PLUS = "+".charCodeAt(0);

/** Calls JavaScript from machine code. None of this may run in an interrupt. */
export class Interpreter {
  /** The addresses of the runtime's calls and hooks, each a JavaScript array. */
  readonly calls: number;
  readonly hooks: number;
  /** What the last call returned, plus 1. */
  readonly answer: number;
  private readonly name: number;
  private readonly one: number;
  private readonly index: number;
  private readonly array: number;
  private readonly callIndexed: Expr;
  private readonly addresses = new Map<Export, number>();

  constructor(private readonly newWord: () => number) {
    [this.calls, this.hooks, this.answer] = [newWord(), newWord(), newWord()];
    [this.name, this.one] = [newWord(), newWord()];
    [this.index, this.array] = [newWord(), newWord()];
    const [first, second] = [newWord(), newWord()];

    this.callIndexed = routine(
      block(
        store(first, this.use("newInteger", load(this.index))),
        store(second, this.use("fieldOf", load(this.array), load(first), 0)),
        this.unlock(first),
        store(first, this.use("call", load(second), 0, 0, 0, 0, 0)),
        this.unlock(second),
        store(second, this.use("operate", load(first), load(this.one), PLUS)),
        this.unlock(first),
        store(this.answer, this.use("integerOf", load(second))),
        this.unlock(second),
        // Espruino finds no variable at all once something has been thrown.
        store(first, this.use("variableNamed", addressOf(this.name))),
        this.unlock(first),
        exit(load(first)),
      ),
    );
  }

  use(name: Export, first: Operand, ...rest: Operand[]): Expr {
    if (!this.addresses.has(name)) this.addresses.set(name, this.newWord());
    return invoke(load(this.addresses.get(name)!), first, ...rest);
  }

  unlock(slot: number): Block {
    return run(this.use("unlock", load(slot)));
  }

  /** Calls an element of `calls` or `hooks`. It is false if that threw, or was interrupted. */
  call(array: number, index: Operand): Expr {
    return routine(
      block(store(this.array, load(array)), store(this.index, index), exit(this.callIndexed)),
    );
  }

  /** The arguments that `attach` needs stored. */
  get given(): number[] {
    return [this.calls, this.hooks];
  }

  /** Keeps what it was given from being moved or freed. */
  attach(): Block {
    return block(
      this.given.map((slot) => run(this.use("lock", load(slot)))),
      store(this.name, FIRST_VARIABLE),
      store(this.one, this.use("newInteger", 1)),
    );
  }

  /** Looks up every export that has been used so far. */
  link(table: number): Block {
    return [...this.addresses].map(([name, slot]) =>
      store(slot, peek(binary(load(table), "+", 4 * EXPORTS[name]))),
    );
  }
}
