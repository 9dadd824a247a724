/** What each operation gives: for words, and at most for words that lie within bounds. */

export const enum Op {
  Constant,
  Variable,
  /** Its first operand is 0 or 1, as is the operand of `Not`. */
  Choose,
  Not,
  Less,
  Equal,
  Plus,
  Minus,
  Times,
  Over,
  Remainder,
  And,
  Or,
  Xor,
  Min,
  Max,
  /** The second operand of a shift is a constant from 1 to 31. */
  Left,
  Right,
}

export interface Bounds {
  readonly min: number;
  readonly max: number;
}

export const ANY_WORD: Bounds = { min: -(2 ** 31), max: 2 ** 31 - 1 };
export const TRUTH: Bounds = { min: 0, max: 1 };

export function isTruth({ min, max }: Bounds): boolean {
  return min >= 0 && max <= 1;
}

export function hull(one: Bounds, other: Bounds): Bounds {
  return { min: Math.min(one.min, other.min), max: Math.max(one.max, other.max) };
}

export function apply(op: Op, a: number, b: number, c: number): number {
  switch (op) {
    case Op.Choose:
      return a ? b : c;
    case Op.Not:
      return a ^ 1;
    case Op.Less:
      return +(a < b);
    case Op.Equal:
      return +(a === b);
    case Op.Plus:
      return (a + b) | 0;
    case Op.Minus:
      return (a - b) | 0;
    case Op.Times:
      return Math.imul(a, b);
    case Op.Over:
      return (a / b) | 0;
    case Op.Remainder:
      return (a % b) | 0;
    case Op.And:
      return a & b;
    case Op.Or:
      return a | b;
    case Op.Xor:
      return a ^ b;
    case Op.Min:
      return Math.min(a, b);
    case Op.Max:
      return Math.max(a, b);
    case Op.Left:
      return a << b;
    case Op.Right:
      return a >>> b;
    default:
      throw new Error("A constant or a variable has no operands.");
  }
}

/** Bounds round these exact results. If one of them wraps, the result may be any word. */
function spanning(...results: number[]): Bounds {
  const [min, max] = [Math.min(...results), Math.max(...results)];
  return min < ANY_WORD.min || max > ANY_WORD.max ? ANY_WORD : { min: min + 0, max: max + 0 };
}

function corners(a: Bounds, b: Bounds, work: (a: number, b: number) => number): Bounds {
  return spanning(work(a.min, b.min), work(a.min, b.max), work(a.max, b.min), work(a.max, b.max));
}

function size({ min, max }: Bounds): number {
  return Math.max(-min, max);
}

/** How many bits a signed number within these bounds needs. */
export function widthOf({ min, max }: Bounds): number {
  return 33 - Math.clz32(Math.max(~min, max));
}

export function boundsOf(op: Op, [a, b, c]: readonly Bounds[]): Bounds {
  switch (op) {
    case Op.Choose:
      return hull(b, c);
    case Op.Not:
      return TRUTH;
    case Op.Less:
      return { min: +(a.max < b.min), max: +(a.min < b.max) };
    case Op.Equal:
      return { min: 0, max: +(a.min <= b.max && b.min <= a.max) };
    case Op.Plus:
      return spanning(a.min + b.min, a.max + b.max);
    case Op.Minus:
      return spanning(a.min - b.max, a.max - b.min);
    case Op.Times:
      return corners(a, b, (x, y) => x * y);
    case Op.Over:
      return b.min > 0 || b.max < 0
        ? corners(a, b, (x, y) => Math.trunc(x / y))
        : spanning(-size(a), size(a));
    case Op.Remainder: {
      const most = Math.max(0, size(b) - 1);
      return spanning(0, Math.max(Math.min(a.min, 0), -most), Math.min(Math.max(a.max, 0), most));
    }
    case Op.Min:
      return corners(a, b, Math.min);
    case Op.Max:
      return corners(a, b, Math.max);
    case Op.Left:
      return corners(a, b, (x, bits) => x * 2 ** bits);
    case Op.Right:
      return a.min >= 0 ? corners(a, b, (x, bits) => x >>> bits) : spanning(0, -1 >>> b.min);
    default:
      return bitwise(op, a, b);
  }
}

function bitwise(op: Op, a: Bounds, b: Bounds): Bounds {
  const unsigned = [a, b].filter(({ min }) => min >= 0);
  if (op === Op.And && unsigned.length > 0) {
    return { min: 0, max: Math.min(...unsigned.map(({ max }) => max)) };
  }
  const limit = 2 ** (widthOf(hull(a, b)) - 1);
  return { min: unsigned.length === 2 ? 0 : -limit, max: limit - 1 };
}
