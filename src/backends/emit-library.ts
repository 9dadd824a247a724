import { constant, load } from "../ir/build.js";
import type { Entry, Expr, Library, MachineOperation } from "../ir/types.js";
import { callDepths } from "../ir/walk.js";
import { Label } from "./thumb/assembler.js";
import * as arm from "./thumb/instructions.js";
import { IP, LR, R0, R1, R2, R3, R4, R5, R6, R7 } from "./thumb/instructions.js";
import { BASES, setFurtherBases } from "./thumb/support.js";
import { ThumbWriter } from "./thumb/writer.js";

export interface LibraryCode {
  /** Constants and ARMv6-M code, which must lie straight after the library's words. */
  readonly bytes: Uint8Array;
  /** What to add to the address of the first word, to call an entry. */
  readonly offsets: ReadonlyMap<Entry, number>;
}

export function emitLibrary({ entries, words }: Library): LibraryCode {
  // The code's place depends on how many constants it has, which only writing it shows.
  const constants: number[] = [];
  new LibraryWriter(words, constants).write(entries);
  const writer = new LibraryWriter(words, constants);
  writer.write(entries);

  const starts = writer.asm.offsetsOf(entries.map((entry) => writer.labelOf(entry)));
  const before = 4 * (words + constants.length);
  return {
    bytes: Uint8Array.of(...constants.flatMap(bytesOf), ...writer.asm.assemble()),
    // An odd address means Thumb.
    offsets: new Map(entries.map((entry, place) => [entry, before + starts[place] + 1])),
  };
}

const bytesOf = (word: number): number[] => [0, 8, 16, 24].map((bits) => word >>> bits);

const OFFSET_BITS = 4 * (arm.WORDS_IN_REACH - 1);
const ARGUMENT_REGISTERS = 4;
/** With LR, each list is even, since C wants the stack aligned to eight bytes. */
const SAVED = { byEntry: [R3, R4, R5, R6, R7], byRoutine: [R3] };

/** Keeps each long constant in a slot after the library's own, where one instruction reaches it. */
class LibraryWriter extends ThumbWriter {
  constructor(
    private readonly words: number,
    private readonly constants: number[],
  ) {
    super();
  }

  write(entries: readonly Entry[]): void {
    const { asm } = this;
    const slots = this.words + this.constants.length;
    const findSlots = new Label();
    asm.place(findSlots);
    asm.returnWith(
      arm.adr(R7, 0),
      ...arm.loadConstant(R6, 4 * slots + 4),
      arm.subs(R7, R7, R6),
      ...setFurtherBases(slots),
      arm.bx(LR),
    );
    for (const entry of entries) {
      this.routine(entry, SAVED.byEntry, () => {
        asm.call(findSlots);
        this.storeArguments(entry);
      });
    }
    const reached = new Set(entries.flatMap((entry) => [...callDepths(entry).keys()].slice(0, -1)));
    for (const routine of reached) this.routine(routine, SAVED.byRoutine);
    this.finish();
  }

  protected override canFetch(expr: Expr): boolean {
    const isPeek = expr.kind === "machine" && expr.operation === "peek";
    return isPeek ? this.canFetch(splitAddress(expr.operands[0])[0]) : super.canFetch(expr);
  }

  protected override fetch(register: arm.Register, expr: Expr): void {
    const { constants, words } = this;
    if (expr.kind === "machine") {
      const [base, offset] = splitAddress(expr.operands[0]);
      this.fetch(register, base);
      return this.asm.code(arm.ldr(register, register, offset));
    }
    if (expr.kind !== "constant" || arm.loadConstant(register, expr.value).length <= 2) {
      return super.fetch(register, expr);
    }
    const hasRoom = words + constants.length < BASES.length * arm.WORDS_IN_REACH;
    if (hasRoom && !constants.includes(expr.value)) constants.push(expr.value);
    const place = constants.indexOf(expr.value);
    super.fetch(register, place < 0 ? expr : load(words + place));
  }

  protected override machine({ operation, operands }: MachineOperation): void {
    const { asm } = this;
    switch (operation) {
      case "origin":
        return asm.code(arm.mov(R0, R7));
      case "peek": {
        const [base, words] = splitAddress(operands[0]);
        this.evaluate(base);
        return asm.code(arm.ldr(R0, R0, words));
      }
      case "poke": {
        const [base, words] = splitAddress(operands[1]);
        this.evaluateBoth(operands[0], base);
        return asm.code(arm.str(R0, R1, words));
      }
      case "pokeHalf":
        this.evaluateBoth(operands[0], operands[1]);
        return asm.code(arm.strh(R0, R1, 0));
      case "invoke":
        return this.invoke(operands.slice(0, -1), operands.at(-1)!);
    }
  }

  /** A store to a far slot takes R2, so the third argument waits on the stack. */
  private storeArguments({ argumentSlots }: Entry): void {
    const [first, second, third, fourth] = argumentSlots;
    if (third !== undefined) this.asm.code(arm.push(R2));
    if (first !== undefined) this.store(first, R0);
    if (second !== undefined) this.store(second, R1);
    if (fourth !== undefined) this.store(fourth, R3);
    if (third === undefined) return;
    this.asm.code(arm.pop(R0));
    this.store(third, R0);
  }

  private invoke([first, ...rest]: readonly Expr[], address: Expr): void {
    const { asm } = this;
    const inRegisters = rest.slice(0, ARGUMENT_REGISTERS - 1);
    const onStack = rest.slice(inRegisters.length);
    this.evaluate(first);
    onStack.forEach((operand, place) => this.fetch(R1 + place, operand));
    if (onStack.length > 0) asm.code(arm.push(R1, R2));
    this.fetch(R3, address);
    const needsR3 = R1 + inRegisters.length > R3;
    if (needsR3) asm.code(arm.movToIp(R3));
    inRegisters.forEach((operand, place) => this.fetch(R1 + place, operand));
    asm.code(arm.blx(needsR3 ? IP : R3));
    if (onStack.length > 0) asm.code(arm.dropWords(2));
  }
}

/** Takes from an address as many words as a load or a store can add by itself. */
function splitAddress(address: Expr): [base: Expr, words: number] {
  if (address.kind === "constant") {
    return [constant(address.value & ~OFFSET_BITS), (address.value & OFFSET_BITS) / 4];
  }
  const isSum = address.kind === "binary" && address.operator === "+";
  return isSum && address.right.kind === "constant" && !(address.right.value & ~OFFSET_BITS)
    ? [address.left, address.right.value / 4]
    : [address, 0];
}
