import { apply, boundsOf, isTruth, Op, type Bounds } from "./arithmetic.js";

/**
 * A word that depends on variables. The makers below fold what they can, and give the same object
 * for the same operation on the same operands. A truth is a term that is always 0 or 1.
 */
export interface Term extends Bounds {
  /** Higher than those of its operands. */
  readonly id: number;
  readonly op: Op;
  readonly operands: readonly Term[];
  /** For a variable: what it is in a run that has no reason to make it anything else. */
  readonly usual?: number;
  /** The terms whose newest operand it is. No table outlives a proof, as one for all terms would. */
  users?: Map<string, Term>;
}

let nextId = 0;

export function constant(value: number): Term {
  return { id: nextId++, op: Op.Constant, operands: [], min: value, max: value };
}

export const FALSE = constant(0);
export const TRUE = constant(1);

export function variable({ min, max }: Bounds, usual = 0): Term {
  if (min === max) return constant(min);
  usual = Math.max(min, Math.min(max, usual));
  return { id: nextId++, op: Op.Variable, operands: [], min, max, usual };
}

export function isConstant(term: Term, value = term.min): boolean {
  return term.op === Op.Constant && term.min === value;
}

function isSame(a: Term, b: Term): boolean {
  return a === b || (isConstant(a) && isConstant(b, a.min));
}

function made(op: Op, ...operands: Term[]): Term {
  const open = operands.filter((operand) => !isConstant(operand));
  if (open.length === 0) {
    const [a, b, c] = operands.map(({ min }) => min);
    return constant(apply(op, a, b, c));
  }
  const { min, max } = boundsOf(op, operands);
  if (min === max) return constant(min);
  const newest = open.reduce((a, b) => (a.id > b.id ? a : b));
  const key =
    op + operands.map((each) => (isConstant(each) ? `=${each.min}` : `#${each.id}`)).join("");
  let term = (newest.users ??= new Map()).get(key);
  if (!term) newest.users.set(key, (term = { id: nextId++, op, operands, min, max }));
  return term;
}

/** Whether a word is not 0. */
export function truth(word: Term): Term {
  return isTruth(word) ? word : not(equal(word, FALSE));
}

export function not(word: Term): Term {
  if (!isTruth(word)) return equal(word, FALSE);
  return word.op === Op.Not ? word.operands[0] : made(Op.Not, word);
}

function joined(op: Op.And | Op.Or, a: Term, b: Term): Term {
  const decisive = op === Op.And ? FALSE : TRUE;
  if (isConstant(a)) return isSame(a, decisive) ? a : b;
  if (isConstant(b)) return isSame(b, decisive) ? b : a;
  if (a === b) return a;
  const areOpposite =
    (a.op === Op.Not && a.operands[0] === b) || (b.op === Op.Not && b.operands[0] === a);
  return areOpposite ? decisive : made(op, a, b);
}

export function all(truths: readonly Term[]): Term {
  return truths.reduce((a, b) => joined(Op.And, a, b), TRUE);
}

export function any(truths: readonly Term[]): Term {
  return truths.reduce((a, b) => joined(Op.Or, a, b), FALSE);
}

export function choose(test: Term, then: Term, otherwise: Term): Term {
  if (isConstant(test)) return test.min ? then : otherwise;
  if (test.op === Op.Not) return choose(test.operands[0], otherwise, then);
  if (then.op === Op.Choose && then.operands[0] === test) then = then.operands[1];
  if (otherwise.op === Op.Choose && otherwise.operands[0] === test)
    otherwise = otherwise.operands[2];
  if (isSame(then, otherwise)) return then;
  if (isTruth(then) && isTruth(otherwise)) {
    if (isConstant(then)) return then.min ? any([test, otherwise]) : all([not(test), otherwise]);
    if (isConstant(otherwise)) return otherwise.min ? any([not(test), then]) : all([test, then]);
  }
  return made(Op.Choose, test, then, otherwise);
}

/** How many links of a chain of choices a comparison with a constant is taken into. */
const MOST_LINKS = 2000;

export function equal(a: Term, b: Term): Term {
  if (isSame(a, b)) return TRUE;
  if (!isConstant(b)) return isConstant(a) ? equal(b, a) : made(Op.Equal, a, b);
  // Where a choice's bounds settle it, as for a node's result, only its test is left.
  const links: [test: Term, isEqual: Term][] = [];
  while (a.op === Op.Choose && links.length < MOST_LINKS) {
    const [test, then, otherwise] = a.operands;
    const isSettled = (word: Term): boolean =>
      isConstant(word) || b.min < word.min || b.min > word.max;
    if (!isSettled(then) && !isSettled(otherwise)) break;
    links.push(
      isSettled(then) ? [test, made(Op.Equal, then, b)] : [not(test), made(Op.Equal, otherwise, b)],
    );
    a = isSettled(then) ? otherwise : then;
  }
  const last = isTruth(a) && isTruth(b) ? (b.min ? a : not(a)) : made(Op.Equal, a, b);
  return links.reduceRight((later, [test, isEqual]) => choose(test, isEqual, later), last);
}

export function less(a: Term, b: Term): Term {
  return a === b ? FALSE : made(Op.Less, a, b);
}

export function atMost(a: Term, b: Term): Term {
  return not(less(b, a));
}

export function plus(a: Term, b: Term): Term {
  if (isConstant(a, 0)) return b;
  return isConstant(b, 0) ? a : made(Op.Plus, a, b);
}

/** It cancels the clock out of a timer's sums, which a solver that works bit by bit finds very hard. */
export function minus(a: Term, b: Term): Term {
  if (a === b) return FALSE;
  if (isConstant(b, 0)) return a;
  if (a.op === Op.Plus && a.operands[0] === b) return a.operands[1];
  if (b.op === Op.Minus) {
    const [clock, age] = b.operands;
    if (a === clock) return age;
    if (a.op === Op.Plus && a.operands[0] === clock) return plus(age, a.operands[1]);
  }
  if (b.op === Op.Choose) {
    const [test, then, otherwise] = b.operands;
    if (a.op === Op.Choose && a.operands[0] === test) {
      return choose(test, minus(a.operands[1], then), minus(a.operands[2], otherwise));
    }
    if (then === a || otherwise === a) return choose(test, minus(a, then), minus(a, otherwise));
  }
  return made(Op.Minus, a, b);
}

/** Any operation, by its maker if it has one. */
export function operation(op: Op, a: Term, b: Term, c?: Term): Term {
  switch (op) {
    case Op.Choose:
      return choose(a, b, c!);
    case Op.Not:
      return not(a);
    case Op.Less:
      return less(a, b);
    case Op.Equal:
      return equal(a, b);
    case Op.Plus:
      return plus(a, b);
    case Op.Minus:
      return minus(a, b);
    case Op.And:
    case Op.Or:
      return isTruth(a) && isTruth(b) ? joined(op, a, b) : made(op, a, b);
    case Op.Min:
    case Op.Max:
      if (a.max > b.min && b.max > a.min) return made(op, a, b);
      return a.max <= b.min === (op === Op.Min) ? a : b;
    default:
      return made(op, a, b);
  }
}

/** The terms and all that they are made of, operands first. It does not look into those that are known. */
export function partsOf(roots: Iterable<Term>, known?: { has(term: Term): boolean }): Term[] {
  const found = new Set<Term>();
  const add = (term: Term): unknown => known?.has(term) || found.add(term);
  for (const root of roots) add(root);
  for (const term of found) term.operands.forEach(add);
  return [...found].sort((a, b) => a.id - b.id);
}

export function variablesIn(roots: Iterable<Term>): Term[] {
  return partsOf(roots).filter(({ op }) => op === Op.Variable);
}

export type Substitution = (term: Term) => Term;

/**
 * `replace` gives what stands for a term, or nothing to have it made anew of its operands. What is put in
 * a term's place must keep within that term's bounds, which may have been relied on.
 */
export function substitution(replace: (term: Term) => Term | undefined): Substitution {
  const done = new Map<Term, Term>();
  return (root) => {
    for (const term of partsOf([root], done)) {
      const [a, b, c] = term.operands.map((operand) => done.get(operand)!);
      done.set(term, replace(term) ?? (a ? operation(term.op, a, b, c) : term));
    }
    return done.get(root)!;
  };
}

export type Valuation = (term: Term) => number;

/** Works terms out. `given` has the value of each variable, and may overrule that of any other term. */
export function valuation(given: (term: Term) => number | undefined): Valuation {
  const done = new Map<Term, number>();
  return (root) => {
    for (const term of partsOf([root], done)) {
      const [a, b, c] = term.operands.map((operand) => done.get(operand)!);
      const value = isConstant(term) ? term.min : (given(term) ?? term.usual);
      done.set(term, value ?? apply(term.op, a, b, c));
    }
    return done.get(root)!;
  };
}

/** The terms on which the values of these rest, nearest first. */
export function reasonsFor(facts: readonly Term[], value: Valuation): Term[] {
  const reasons = new Set(facts);
  for (const { op, operands } of reasons) {
    const [test, then, otherwise] = operands;
    const isLogic = (op === Op.And || op === Op.Or) && operands.every(isTruth);
    const decider = isLogic && operands.find((each) => value(each) === Number(op === Op.Or));
    const needed =
      op === Op.Choose ? [test, value(test) ? then : otherwise] : decider ? [decider] : operands;
    for (const each of needed) reasons.add(each);
  }
  return [...reasons];
}
