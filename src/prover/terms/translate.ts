import type { Z3_ast, Z3_context, Z3_model, Z3Core } from "z3-solver";
import { hull, isTruth, Op, widthOf, type Bounds } from "./arithmetic.js";
import { isConstant, partsOf, type Term } from "./terms.js";

/** A product or a quotient of more bits than this is left open, until it proves to matter. */
const MOST_EASY_BITS = 12;

export function isHard({ op, operands, ...bounds }: Term): boolean {
  const [a, b] = operands;
  if (op === Op.Over || op === Op.Remainder) return widthOf(hull(a, b)) > MOST_EASY_BITS;
  if (op !== Op.Times) return false;
  return operands.some((each) => isConstant(each))
    ? operands.every((each) => widthOf(each) > MOST_EASY_BITS) && widthOf(bounds) === 32
    : widthOf(bounds) > MOST_EASY_BITS;
}

/** Turns terms into Z3's: a truth into a Boolean, and any other into as few bits as its bounds need. */
export class Translation {
  /** Products and quotients of which Z3 knows only the bounds. */
  readonly open = new Set<Term>();
  private readonly done = new Map<Term, Z3_ast>();

  constructor(
    private readonly z3: Z3Core,
    private readonly context: Z3_context,
    private readonly assert: (fact: Z3_ast) => void,
  ) {}

  of(root: Term): Z3_ast {
    for (const term of partsOf([root], this.done)) {
      if (isHard(term)) this.open.add(term);
      const isFree = term.op === Op.Variable || this.open.has(term);
      this.done.set(term, isFree ? this.free(term) : this.exact(term));
    }
    return this.done.get(root)!;
  }

  /** Tells Z3 what an open term really is. */
  close(term: Term): void {
    this.open.delete(term);
    this.assert(this.z3.mk_eq(this.context, this.done.get(term)!, this.exact(term)));
  }

  valueIn(model: Z3_model, term: Term): number {
    const { z3, context } = this;
    const value = z3.model_eval(context, model, this.done.get(term)!, true)!;
    if (isTruth(term)) return Number(z3.get_bool_value(context, value) > 0);
    return Number(BigInt.asIntN(widthOf(term), BigInt(z3.get_numeral_string(context, value))));
  }

  private free(bounds: Bounds): Z3_ast {
    const { z3, context } = this;
    if (isTruth(bounds)) return z3.mk_fresh_const(context, "t", z3.mk_bool_sort(context));
    const width = widthOf(bounds);
    const word = z3.mk_fresh_const(context, "w", z3.mk_bv_sort(context, width));
    this.assert(z3.mk_bvsle(context, this.number(bounds.min, width), word));
    this.assert(z3.mk_bvsle(context, word, this.number(bounds.max, width)));
    return word;
  }

  private exact(term: Term): Z3_ast {
    const { z3, context } = this;
    const { op, operands } = term;
    if (op === Op.Constant && isTruth(term)) return (term.min ? z3.mk_true : z3.mk_false)(context);
    if (op === Op.Constant) return this.number(term.min, widthOf(term));
    const logic =
      operands.every(isTruth) &&
      this.logic(
        op,
        operands.map((each) => this.done.get(each)!),
      );
    if (logic) return logic;

    const [a, b, c] = operands;
    if (op === Op.Less || op === Op.Equal) {
      const [left, right] = [a, b].map((each) => this.word(each, widthOf(hull(a, b))));
      return (op === Op.Less ? z3.mk_bvslt : z3.mk_eq)(context, left, right);
    }
    // Sums may wrap in this many bits only where they are 32, as the result is known to fit.
    const width = op === Op.Right ? 32 : widthOf([term, ...operands].reduce<Bounds>(hull, term));
    const word =
      op === Op.Choose
        ? z3.mk_ite(context, this.done.get(a)!, this.word(b, width), this.word(c, width))
        : this.arithmetic(op, this.word(a, width), this.word(b, width), this.number(0, width));
    return isTruth(term)
      ? z3.mk_not(context, z3.mk_eq(context, word, this.number(0, width)))
      : z3.mk_extract(context, widthOf(term) - 1, 0, word);
  }

  private logic(op: Op, [a, b, c]: Z3_ast[]): Z3_ast | undefined {
    const { z3, context } = this;
    if (op === Op.Not) return z3.mk_not(context, a);
    if (op === Op.And) return z3.mk_and(context, [a, b]);
    if (op === Op.Or) return z3.mk_or(context, [a, b]);
    if (op === Op.Equal) return z3.mk_eq(context, a, b);
    return op === Op.Choose ? z3.mk_ite(context, a, b, c) : undefined;
  }

  private arithmetic(op: Op, a: Z3_ast, b: Z3_ast, zero: Z3_ast): Z3_ast {
    const { z3, context } = this;
    // SMT has its own results for a divisor of 0.
    const unlessByZero = (result: Z3_ast) =>
      z3.mk_ite(context, z3.mk_eq(context, b, zero), zero, result);
    switch (op) {
      case Op.Plus:
        return z3.mk_bvadd(context, a, b);
      case Op.Minus:
        return z3.mk_bvsub(context, a, b);
      case Op.Times:
        return z3.mk_bvmul(context, a, b);
      case Op.Over:
        return unlessByZero(z3.mk_bvsdiv(context, a, b));
      case Op.Remainder:
        return unlessByZero(z3.mk_bvsrem(context, a, b));
      case Op.And:
        return z3.mk_bvand(context, a, b);
      case Op.Or:
        return z3.mk_bvor(context, a, b);
      case Op.Xor:
        return z3.mk_bvxor(context, a, b);
      case Op.Min:
        return z3.mk_ite(context, z3.mk_bvslt(context, a, b), a, b);
      case Op.Max:
        return z3.mk_ite(context, z3.mk_bvslt(context, a, b), b, a);
      case Op.Left:
        return z3.mk_bvshl(context, a, b);
      case Op.Right:
        return z3.mk_bvlshr(context, a, b);
      default:
        throw new Error(`Operation ${op} gives no word.`);
    }
  }

  /** The term in at least as many bits as it needs. */
  private word(term: Term, width: number): Z3_ast {
    const { z3, context } = this;
    if (isConstant(term)) return this.number(term.min, width);
    const own = this.done.get(term)!;
    return isTruth(term)
      ? z3.mk_ite(context, own, this.number(1, width), this.number(0, width))
      : z3.mk_sign_ext(context, width - widthOf(term), own);
  }

  private number(value: number, width: number): Z3_ast {
    return this.z3.mk_int(this.context, value, this.z3.mk_bv_sort(this.context, width));
  }
}
