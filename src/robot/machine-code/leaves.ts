import { portSlots, type InputSlot, type OutputSlot } from "../../compiler/leaf-glue.js";
import type { Unwrapped } from "../../compiler/leaf-glue.js";
import { layoutOf, type RobotShape } from "../../compiler/shape.js";
import { and, block, exit, load, routine, store, type Parts } from "../../ir/build.js";
import { addressOf, peek, poke } from "../../ir/machine.js";
import type { Block, Entry, Expr } from "../../ir/types.js";
import { Slot } from "../../runtime/abi.js";
import { tokenFor } from "../tokens.js";
import type { Interpreter } from "./interpreter.js";

/** What one leaf's glue can leave to machine code. Each takes Espruino's variables. */
export interface LeafEntries {
  /** By the output's name. */
  readonly setters: ReadonlyMap<string, Entry>;
  readonly drive?: Entry;
  /** Calls its argument with the leaf's inputs, and returns the leaf's result. */
  readonly call?: Entry;
}

interface Means {
  readonly interpreter: Interpreter;
  newWord(): number;
  inPool(slot: number): Expr;
}

/** By the leaf's name. */
export function leafEntries(
  shape: RobotShape,
  unwrapped: ReadonlyMap<string, Unwrapped>,
  means: Means,
): Map<string, LeafEntries> {
  if (shape.leaves.size === 0) return new Map();
  const glue = new LeafGlue(
    means,
    Math.max(0, ...[...unwrapped.values()].map(({ inputs }) => inputs.length)),
  );
  return new Map(
    [...shape.leaves].map(([name, leaf]) => {
      const { inputs, outputs } = portSlots(leaf, layoutOf(shape));
      const plain = unwrapped.get(name);
      const ints = outputs.filter(({ type }) => type === "int");
      const entries = {
        setters: new Map(ints.map((output) => [output.name, glue.setter(output)])),
        drive: leaf.drives ? glue.drive : undefined,
        call: plain && glue.call(plain, inputs, ints),
      };
      return [name, entries];
    }),
  );
}

class LeafGlue {
  readonly drive: Entry;
  /** Leaves share their slots, and so their setters. */
  private readonly setters = new Map<number, Entry>();
  /** One of Espruino's variables, and the word that `isWord` finds in it. */
  private readonly value: number;
  private readonly word: number;
  private readonly isWord: Expr;
  private readonly callee: number;
  private readonly list: number;
  private readonly arguments: readonly number[];

  constructor(
    private readonly means: Means,
    mostArguments: number,
  ) {
    const { interpreter, newWord, inPool } = means;
    [this.value, this.word, this.callee, this.list] = [newWord(), newWord(), newWord(), newWord()];
    this.arguments = Array.from({ length: mostArguments }, newWord);
    const [remade, verdict, second] = [newWord(), newWord(), newWord()];
    this.isWord = routine(
      block(
        store(this.word, interpreter.use("integerOf", load(this.value))),
        store(remade, interpreter.use("newInteger", load(this.word))),
        store(
          verdict,
          interpreter.use("operate", load(this.value), load(remade), tokenFor("===")!),
        ),
        interpreter.unlock(remade),
        store(remade, interpreter.use("integerOf", load(verdict))),
        interpreter.unlock(verdict),
        exit(load(remade)),
      ),
    );
    const passesAs = (slot: Slot, ...before: Parts[]): Expr =>
      routine(
        block(
          before,
          store(verdict, this.isWord),
          poke(inPool(slot), load(this.word)),
          exit(load(verdict)),
        ),
      );
    const areWords = and([passesAs(Slot.A), passesAs(Slot.B, store(this.value, load(second)))]);
    this.drive = { argumentSlots: [this.value, second], body: poke(inPool(Slot.Asked), areWords) };
  }

  setter(output: OutputSlot): Entry {
    if (!this.setters.has(output.slot)) {
      this.setters.set(output.slot, { argumentSlots: [this.value], body: this.write(output) });
    }
    return this.setters.get(output.slot)!;
  }

  /** Nothing, if there is nothing to pass, or a text or a ref among it. */
  call(
    { inputs, result }: Unwrapped,
    slots: readonly InputSlot[],
    outputs: readonly OutputSlot[],
  ): Entry | undefined {
    const { interpreter, inPool } = this.means;
    const passed = inputs.map((input) => slots.find(({ name }) => name === input)!);
    const areWords = passed.every(({ type }) => type === "int" || type === "bool");
    if (!areWords || (passed.length === 0 && !result)) return undefined;

    const taken = this.arguments.slice(0, passed.length);
    const body = block(
      passed.map(({ type, slot }, place) =>
        store(
          taken[place],
          interpreter.use(type === "int" ? "newInteger" : "newBoolean", peek(inPool(slot))),
        ),
      ),
      taken.length > 0 && store(this.list, addressOf(taken[0])),
      store(
        this.value,
        interpreter.use("call", load(this.callee), 0, 0, 0, taken.length, load(this.list)),
      ),
      taken.map((slot) => interpreter.unlock(slot)),
      result && [
        this.write(outputs.find(({ name }) => name === result.output)!),
        interpreter.unlock(this.value),
        exit(interpreter.use("newInteger", result.status)),
      ],
      exit(load(this.value)),
    );
    return { argumentSlots: [this.callee], body };
  }

  private write({ slot, wrote }: OutputSlot): Block {
    const { inPool } = this.means;
    return block(poke(inPool(wrote), this.isWord), poke(inPool(slot), load(this.word)));
  }
}
