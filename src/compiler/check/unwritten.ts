import { adviceOf, withFix } from "../../base/advice.js";
import type { Diagnostic } from "../../base/diagnostics.js";
import { looksLikeEnum } from "../../language/loose-text.js";
import { variablesIn, type Value, type Variable } from "../value.js";
import type { Comparison } from "./enums.js";
import { reportMissingPort, type Blackboard, type Read, type Scope } from "./scope.js";

interface Reading extends Read {
  readonly name: string;
  readonly scope: Scope;
}

/** A variable as one use of a tree names it. */
type Holding = Pick<Reading, "name" | "scope">;

type Complaint = Pick<Diagnostic, "span" | "message" | "hint" | "fixes">;

function isWritten({ writers, initial, role }: Variable): boolean {
  return writers > 0 || initial !== undefined || role !== "variable";
}

/** The variables that are read and that nothing writes, each with its reads. */
function unwrittenIn({ scopes }: Blackboard): Map<Variable, Reading[]> {
  const found = new Map<Variable, Reading[]>();
  for (const scope of scopes) {
    for (const { variable, ...read } of scope.reads) {
      if (isWritten(variable)) continue;
      if (!found.has(variable)) found.set(variable, []);
      found.get(variable)!.push({ ...read, scope });
    }
  }
  return found;
}

/** With `lenient`, as when unknown leaves may write anything, these are all warnings. */
export function reportUnwritten(
  blackboard: Blackboard,
  comparisons: readonly Comparison[],
  lenient: boolean,
): void {
  const { findings, shared } = blackboard;
  const { learnt } = findings;
  const writers = writersByName(blackboard);
  for (const name of writers.keys()) learnt.written.add(name);
  const isDeclared = ({ name, scope }: Reading): boolean =>
    scope.declared.has(name) || shared.has(name);
  const isError = (read: Reading): boolean => !lenient && !read.lenient && !isDeclared(read);

  const unwritten = unwrittenIn(blackboard);

  function mayBeEnum(value: Value): boolean {
    const read = value.kind === "variable" && unwritten.get(value.variable)?.[0];
    return !!read && looksLikeEnum(read.name) && !writers.has(read.name) && !isDeclared(read);
  }

  // Nobody compares two constants, so in `Mode == 'a'` or `Mode == FAST` the first is a key.
  const keys = new Set(
    comparisons
      .filter((sides) => sides.every((side) => side.kind === "literal" || mayBeEnum(side)))
      .map((sides) => sides.flatMap(variablesIn)[0]),
  );

  function complaintAt(read: Reading, severity: Diagnostic["severity"], isKey: boolean): Complaint {
    const { name, scope, span } = read;
    const spelling = findings.spellingAt(span);
    const numberEnum = isKey ? undefined : spelling.numberEnum?.(name);
    const isAlike = (other: string): boolean =>
      !numberEnum || looksLikeEnum(other) || other === name.toLowerCase();
    const near = isDeclared(read)
      ? undefined
      : findings.suggest(name, `variables of ${scope.caller?.name}`, () =>
          scope.names().filter(isAlike),
        );
    const guess =
      near && numberEnum ? { ...near, hint: `${near.hint} ${numberEnum}` } : (near ?? numberEnum);
    return severity === "error"
      ? {
          span,
          message: `unknown variable \`${name}\``,
          ...adviceOf(
            guess ?? withFix(spelling.declareVariable(name), { kind: "declare", variable: name }),
          ),
        }
      : {
          span,
          message: `\`${name}\` is read but never written`,
          ...adviceOf(guess ?? spelling.setFirst),
        };
  }

  /** If another tree sets a variable of this name, the call that keeps the two apart. */
  function brokenLink({ name, scope }: Holding): Complaint | undefined {
    const setters = writers.get(name) ?? [];
    const inside = setters.find((setter) => setter.callers.has(scope));
    const isSetAbove = setters.some((setter) => scope.callers.has(setter));
    const comesIn = isSetAbove || (!inside && setters.length > 0 && scope.caller !== undefined);
    const call = comesIn ? scope.caller : inside?.caller;
    const hint = call && findings.spellingAt(call.span).shareVariable?.(name);
    if (!call || !hint) return undefined;
    const message = comesIn
      ? `\`${name}\` is set outside \`${call.name}\` and read inside it, but is not passed in here`
      : `\`${name}\` is set inside \`${call.name}\` and read outside it, but is not passed out here`;
    return { span: call.span, message, hint };
  }

  for (const [variable, all] of unwritten) {
    const owner = ownerOf(variable, all[0]);
    const isKey = keys.has(variable) && !owner.scope.awaitsCaller;
    const mayBeText = !isKey && couldBeText(variable, owner);
    learnt.unwritten.set(owner.name, mayBeText && learnt.unwritten.get(owner.name) !== false);
    if (owner.scope.awaitsCaller) continue;
    const isUnmapped = (read: Reading): boolean => read.unmappedOn !== undefined && isError(read);
    for (const { unmappedOn, name, span } of all.filter(isUnmapped)) {
      reportMissingPort(findings, unmappedOn!, name, span);
    }
    // Handing it on is only to blame where the subtree does not read it under the same name.
    const named = all.filter((read) => read.name === owner.name && !isUnmapped(read));
    const direct = named.filter(({ handsOn }) => !handsOn);
    const reads = direct.length > 0 ? direct : named.slice(0, 1);
    if (reads.length === 0) continue;
    const severity = reads.some(isError) ? "error" : "warning";
    const code = severity === "error" ? "unknown-variable" : "never-written";
    const link = brokenLink(owner);
    if (link) findings.add({ severity, code, ...link });
    else {
      for (const read of reads) {
        findings.add(
          {
            severity,
            code,
            ...complaintAt(read, severity, isKey && variable.type.known !== "int"),
          },
          `unknown-variable ${owner.name}`,
        );
      }
    }
  }
}

/** `Front` is more likely a slip for `front` than a name that stands for itself. */
function couldBeText({ type }: Variable, { name, scope }: Holding): boolean {
  const isSlip = scope.knows(name.charAt(0).toLowerCase() + name.slice(1));
  return (type.known ?? "symbol") === "symbol" && !scope.blackboard.shared.has(name) && !isSlip;
}

/** The outermost tree that has the variable, which may have been handed down under other names. */
function ownerOf(variable: Variable, holding: Holding): Holding {
  const scope = holding.scope.caller?.scope;
  const name = scope?.nameOf(variable);
  return scope && name ? ownerOf(variable, { name, scope }) : holding;
}

/** For each name, the outermost trees in which it stands for a variable that something sets. */
function writersByName({ scopes }: Blackboard): Map<string, Scope[]> {
  const found = new Map<string, Scope[]>();
  for (const scope of scopes) {
    for (const [name, variable] of scope.locals) {
      if (!isWritten(variable) || scope.caller?.scope.nameOf(variable) === name) continue;
      if (!found.has(name)) found.set(name, []);
      found.get(name)!.push(scope);
    }
  }
  return found;
}
