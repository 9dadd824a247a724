import type { GlobalDeclaration } from "../../language/model.js";
import { parseDecimal } from "../decimal.js";
import { rangeProblem } from "../tree-map.js";
import { convert, type Literal, type Variable } from "../value.js";
import type { Findings } from "./findings.js";
import { isFraction } from "./gains.js";
import { plainValue } from "./subtrees.js";
import { article } from "./type.js";
import type { Typing } from "./typing.js";

/** The ranges of params. Whether one is in whole numbers or in millionths shows only at the end. */
export class Ranges {
  private readonly limits = new Map<Variable, Literal[]>();

  constructor(
    private readonly findings: Findings,
    private readonly typing: Typing,
  ) {}

  declare(param: Variable, range: NonNullable<GlobalDeclaration["range"]>): void {
    const limits = range.map((limit) =>
      this.typing.literal(plainValue(limit, this.findings)!, limit.span, limit),
    );
    // One that is not plain has been reported.
    if (range.some(({ kind }) => !["number", "text", "bool"].includes(kind))) return;
    for (const { type } of limits) type.join(param.type);
    // With decimals it is a gain, even to the trees that do not use it.
    if ([...limits, ...(param.initial ? [param.initial] : [])].some(isFraction))
      this.typing.gains.given.push(param.type);
    this.limits.set(param, limits);
  }

  /** To be called once types are settled. */
  settle(): void {
    for (const [param, limits] of this.limits) this.settleOne(param, limits);
  }

  private settleOne(param: Variable, limits: readonly Literal[]): void {
    const { findings } = this;
    const { name, initial } = param;
    const [{ span }] = limits;
    const type = param.type.settled;
    if (type !== "int" && type !== "decimal") {
      const message = `\`${name}\` is ${article(type)}, so it cannot have a range`;
      return findings.error("type-clash", span, message, "An int or a gain of `Pid` can.");
    }
    const wordOf = ({ written }: Literal) =>
      type === "decimal"
        ? parseDecimal(String(written))
        : (convert(written, type) as number | undefined);
    const [min, max] = limits.map(wordOf);
    const first = initial ? wordOf(initial) : 0;
    if (min === undefined || max === undefined || first === undefined) return;
    if (min > max)
      return findings.error("out-of-range", span, "this range is empty", "Swap the two limits.");
    param.range = { min, max };
    const problem = rangeProblem({ name, type, range: param.range }, first);
    if (problem) {
      findings.error(
        "out-of-range",
        initial?.span ?? span,
        `\`${name}\` starts outside its range`,
        problem,
      );
    }
  }
}
