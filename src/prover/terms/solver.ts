import type { Z3_ast, Z3_context, Z3_solver, Z3Core } from "z3-solver";
import { apply, Op } from "./arithmetic.js";
import { partsOf, reasonsFor, valuation, type Term, type Valuation } from "./terms.js";
import { Translation } from "./translate.js";

/** Work that pauses now and then, so that other ways to the same answer get their turn. */
export type Work<Result> = AsyncGenerator<void, Result, void>;

const [IMPOSSIBLE, POSSIBLE] = [-1, 1];
/** Each costs the solver dear, and one is often enough. */
const MOST_CLOSED_AT_ONCE = 2;

interface Session {
  readonly context: Z3_context;
  readonly solver: Z3_solver;
  readonly translation: Translation;
  /** For each fact, a variable that switches it on. */
  readonly switches: Map<Term, Z3_ast>;
}

/** Asks Z3 whether facts can hold together. It keeps what it has learnt from one question to the next. */
export class Solver {
  private session?: Session;

  constructor(
    private readonly z3: Z3Core,
    /** By `Date.now()`. */
    private readonly deadline: number,
    /** How long it first works at a question before it lets others have a turn. */
    private patienceMs = 2000,
  ) {}

  /** Gives values with which all the facts hold, or nothing if there are none. */
  async *satisfy(...facts: Term[]): Work<Valuation | undefined> {
    for (;;) {
      const session = (this.session ??= this.open());
      const answer = await this.check(session, facts);
      if (answer === IMPOSSIBLE) return undefined;
      if (answer === POSSIBLE) {
        const values = confirm(session.translation, this.choicesIn(session, facts), facts);
        if (values) return values;
      } else {
        // Nothing is taken on trust from a solver that was cut short.
        this.close();
        this.patienceMs *= 3;
      }
      yield;
    }
  }

  close(): void {
    if (!this.session) return;
    this.z3.solver_dec_ref(this.session.context, this.session.solver);
    this.z3.del_context(this.session.context);
    this.session = undefined;
  }

  private open(): Session {
    const { z3 } = this;
    const config = z3.mk_config();
    const context = z3.mk_context(config);
    z3.del_config(config);
    const solver = z3.mk_solver_for_logic(context, z3.mk_string_symbol(context, "QF_BV"));
    z3.solver_inc_ref(context, solver);
    const translation = new Translation(z3, context, (fact) =>
      this.assert({ context, solver }, fact),
    );
    return { context, solver, translation, switches: new Map() };
  }

  private assert({ context, solver }: Pick<Session, "context" | "solver">, fact: Z3_ast): void {
    const { z3 } = this;
    z3.solver_assert(context, solver, fact);
    const error = z3.get_error_code(context);
    if (error) throw new Error(`Z3 refused a fact: ${z3.get_error_msg(context, error)}`);
  }

  private check(session: Session, facts: readonly Term[]): Promise<number> {
    const { z3 } = this;
    const { context, solver, translation, switches } = session;
    for (const fact of facts.filter((each) => !switches.has(each))) {
      const on = z3.mk_fresh_const(context, "on", z3.mk_bool_sort(context));
      this.assert(session, z3.mk_implies(context, on, translation.of(fact)));
      switches.set(fact, on);
    }
    const ms = Math.ceil(Math.max(1, Math.min(this.patienceMs, this.deadline - Date.now())));
    const params = z3.mk_params(context);
    z3.params_inc_ref(context, params);
    z3.params_set_uint(context, params, z3.mk_string_symbol(context, "timeout"), ms);
    z3.solver_set_params(context, solver, params);
    z3.params_dec_ref(context, params);
    return z3.solver_check_assumptions(
      context,
      solver,
      facts.map((fact) => switches.get(fact)!),
    );
  }

  private choicesIn(
    { context, solver, translation }: Session,
    facts: readonly Term[],
  ): Map<Term, number> {
    const { z3 } = this;
    const model = z3.solver_get_model(context, solver);
    z3.model_inc_ref(context, model);
    const free = partsOf(facts).filter(
      (term) => term.op === Op.Variable || translation.open.has(term),
    );
    const chosen = new Map(free.map((term) => [term, translation.valueIn(model, term)]));
    z3.model_dec_ref(context, model);
    return chosen;
  }
}

/** Z3's values, if the facts hold with true arithmetic too. Else Z3 is told where it was wrong. */
function confirm(
  translation: Translation,
  chosen: ReadonlyMap<Term, number>,
  facts: readonly Term[],
): Valuation | undefined {
  const real = valuation((term) => (term.op === Op.Variable ? chosen.get(term) : undefined));
  if (facts.every(real)) return real;

  const supposed = valuation((term) => chosen.get(term));
  const wrong = reasonsFor(facts, supposed).filter((term) => {
    const [a, b] = term.operands;
    return (
      translation.open.has(term) && supposed(term) !== apply(term.op, supposed(a), supposed(b), 0)
    );
  });
  if (wrong.length === 0) throw new Error("Z3 and Espalier disagree on the value of a term.");
  for (const term of wrong.slice(0, MOST_CLOSED_AT_ONCE)) translation.close(term);
  return undefined;
}
