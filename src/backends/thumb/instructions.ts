/** Encodings of the 16-bit instructions that we use, from the ARMv6-M Architecture Reference Manual. */

export type Register = number;
export const [R0, R1, R2, R3, R4, R5, R6, R7] = [0, 1, 2, 3, 4, 5, 6, 7];
export const IP = 12;
export const LR = 14;
export const PC = 15;

/** Flipping the lowest bit gives the opposite condition. */
export const enum Condition {
  Equal = 0,
  NotEqual = 1,
  CarryClear = 3,
  GreaterOrEqual = 10,
  Less = 11,
  Greater = 12,
  LessOrEqual = 13,
}

export const MAX_IMMEDIATE = 255;
/** How many words a load or store reaches from its base register. */
export const WORDS_IN_REACH = 32;

const withByte = (opcode: number) => (register: Register, byte: number) =>
  opcode | (register << 8) | byte;
const withTwo = (opcode: number) => (target: Register, source: Register) =>
  opcode | (source << 3) | target;
/** The third operand is a register, a shift, or an offset in words. */
const withThree = (opcode: number) => (target: Register, source: Register, third: number) =>
  opcode | (third << 6) | (source << 3) | target;
const withList =
  (opcode: number) =>
  (...registers: Register[]) =>
    registers.reduce<number>((code, register) => code | (1 << Math.min(register, 8)), opcode);

export const movsByte = withByte(0x2000);
export const cmpByte = withByte(0x2800);
export const addsByte = withByte(0x3000);
export const subsByte = withByte(0x3800);

/** The address so many words after the first aligned one that lies four bytes ahead. */
export const adr = withByte(0xa000);

export const ands = withTwo(0x4000);
export const eors = withTwo(0x4040);
export const adcs = withTwo(0x4140);
export const cmp = withTwo(0x4280);
export const orrs = withTwo(0x4300);
export const muls = withTwo(0x4340);
const mvns = withTwo(0x43c0);
/** The source may be a high register; the target is a low one. */
export const mov = withTwo(0x4600);
export const movToIp = (source: Register): number => mov(IP & 7, source) | 0x80;
export const bx = (address: Register): number => 0x4700 | (address << 3);
export const blx = (address: Register): number => 0x4780 | (address << 3);

export const lsls = withThree(0x0000);
export const lsrs = withThree(0x0800);
export const asrs = withThree(0x1000);
export const adds = withThree(0x1800);
export const subs = withThree(0x1a00);
export const strIndexed = withThree(0x5000);
export const ldrIndexed = withThree(0x5800);
export const str = withThree(0x6000);
export const ldr = withThree(0x6800);
export const strh = withThree(0x8000);

/** The one high register allowed is LR for a push and PC for a pop. */
export const push = withList(0xb400);
export const pop = withList(0xbc00);

export const dropWords = (count: number): number => 0xb000 | count;

export const stmia = (base: Register, source: Register): number =>
  0xc000 | (base << 8) | (1 << source);

/** Branch offsets are in halfwords, from two halfwords past the branch. */
export const bCondition = (condition: number, offset: number): number =>
  0xd000 | (condition << 8) | (offset & 0xff);
export const b = (offset: number): number => 0xe000 | (offset & 0x7ff);
export const bl = (offset: number): number[] => [
  0xf000 | ((offset >> 11) & 0x7ff),
  0xf800 | (offset & 0x7ff),
];

/** Builds any word in a register without a literal pool, whose reach is only a kilobyte. */
export function loadConstant(register: Register, value: number): number[] {
  if (value < 0) return [...loadConstant(register, ~value), mvns(register, register)];
  if (value <= MAX_IMMEDIATE) return [movsByte(register, value)];
  if (value <= 2 * MAX_IMMEDIATE) {
    return [movsByte(register, MAX_IMMEDIATE), addsByte(register, value - MAX_IMMEDIATE)];
  }
  const zeros = 31 - Math.clz32(value & -value);
  const lowByte = value & MAX_IMMEDIATE;
  return lowByte === 0 || value >> zeros <= MAX_IMMEDIATE
    ? [...loadConstant(register, value >> zeros), lsls(register, register, zeros)]
    : [...loadConstant(register, value - lowByte), addsByte(register, lowByte)];
}
