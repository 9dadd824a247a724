import type { Z3Core } from "z3-solver";
import { UserError } from "../../base/errors.js";
import { shortPath } from "../../base/paths.js";
import { counted, listOf } from "../../base/words.js";
import type { CompiledTree } from "../../compiler/compile.js";
import type { MappedRule } from "../../compiler/tree-map.js";
import { TooLarge } from "../../prover/model/execute.js";
import { Questions } from "../../prover/questions.js";
import { scriptOf } from "../../prover/script.js";
import type { Recording } from "../recording/format.js";
import { assumedOf } from "./assumed.js";
import { reproduce } from "./reproduce.js";
import type { Moment } from "./story.js";

export const DEFAULT_SECONDS = 120;
export const MOST_SECONDS = 86_400;
/** For the questions that can only lead to a warning. */
const LONGEST_SIDE_QUESTION_MS = 10_000;
const A_MINUTE_MS = 60_000;

export interface Proof {
  /** Its name. */
  readonly rule: string;
  readonly result: "proved" | "broken" | "unknown";
  /** The whole rule, and where it stands. */
  readonly text: string;
  readonly file: string;
  readonly line: number;
  /** What was taken for granted. */
  readonly assumed: readonly string[];
  readonly warnings: readonly string[];
  /** If it is broken: a run that breaks it, in words. */
  readonly story?: readonly Moment[];
  /** If it is unknown: why, and how far the search went. */
  readonly why?: string;
}

/** With the run that breaks the rule, if one does. */
export interface RecordedProof extends Proof {
  readonly recording?: Recording;
}

type Verdict = Pick<RecordedProof, "result" | "story" | "why" | "recording"> & {
  warnings?: string[];
};

export function refuseWithoutRules({ map }: CompiledTree, file: string): void {
  if (map.rules.length > 0) return;
  throw new UserError(
    `${file} has no rules to prove. Add one, such as:\n  never crash: front < 100 && motors.left + motors.right > 0`,
  );
}

/** Decides each of a tree's rules in turn. `tree` is its file, from the project's root, for recordings. */
export async function* proveRules(
  compiled: CompiledTree,
  tree: string,
  z3: Z3Core,
  { seconds = DEFAULT_SECONDS }: { seconds?: number } = {},
): AsyncGenerator<RecordedProof> {
  const { rules, assumptions } = compiled.map;
  const sideMs = Math.min(1000 * seconds, LONGEST_SIDE_QUESTION_MS);
  const questions = questionsAbout(compiled, z3);
  const clash = (await questions?.contradiction(sideMs))?.map(
    (each) => `\`assume ${assumptions[each]}\``,
  );
  let ofShortRuns: string[] | undefined;

  async function verdictOn(rule: MappedRule, index: number): Promise<Verdict> {
    if (!questions)
      return {
        result: "unknown",
        why: "One tick can do too much for it to be written out. Use shorter loops.",
      };
    if (clash?.length) {
      const cause =
        clash.length > 1 ? "contradict each other" : "contradicts what the robot can do";
      const warnings = [
        `${listOf(clash, "and")} ${cause}: not even a first tick can meet ${clash.length > 1 ? "them" : "it"}.`,
      ];
      return { result: "unknown", why: "The assumptions leave no run to look at.", warnings };
    }
    const answer = await questions.canBreak(index, 1000 * seconds);
    if (answer.kind === "unknown") {
      const reach =
        answer.ticks > 0
          ? `No run breaks it in its first ${counted(answer.ticks, "tick")}.`
          : "Not even the first tick was settled.";
      return {
        result: "unknown",
        why: `It was neither proved nor broken in ${seconds} s. ${reach}`,
      };
    }
    if (answer.kind === "never") {
      ofShortRuns ??= await shortRuns(questions, sideMs);
      const ofTrigger = await idleTrigger(questions, rule, index, sideMs);
      return { result: "proved", warnings: [...ofShortRuns, ...ofTrigger] };
    }
    const reproduced = reproduce(compiled, tree, rule, scriptOf(questions.model, answer.run));
    if (reproduced) return { result: "broken", ...reproduced };
    return {
      result: "unknown",
      why: "A run seemed to break it, but did not on the real runtime. That is a fault in Espalier.",
    };
  }

  const assumed = assumedOf(compiled);
  for (const [index, rule] of rules.entries()) {
    const { name, text, span } = rule;
    const { result, warnings = [], ...more } = await verdictOn(rule, index);
    yield {
      rule: name,
      result,
      text,
      file: shortPath(span.file),
      line: span.line,
      assumed,
      warnings,
      ...more,
    };
  }
}

function questionsAbout(compiled: CompiledTree, z3: Z3Core): Questions | undefined {
  try {
    return new Questions(compiled, z3);
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}

/** Assumptions can agree at first and clash later, and a proof says nothing from then on. */
async function shortRuns(questions: Questions, ms: number): Promise<string[]> {
  if (questions.model.assumptions.length === 0) return [];
  const { kind } = await questions.canLast(A_MINUTE_MS, ms);
  if (kind === "found") return [];
  return kind === "never"
    ? ["No run can meet the assumptions for a minute, so this is proved only of how runs begin."]
    : ["No run was found that meets the assumptions for a minute."];
}

async function idleTrigger(
  questions: Questions,
  { trigger }: MappedRule,
  index: number,
  ms: number,
): Promise<string[]> {
  if (trigger === undefined) return [];
  const { kind } = await questions.canTrigger(index, ms);
  if (kind === "found") return [];
  return kind === "never"
    ? [`Its trigger \`${trigger}\` can never happen, so it holds whatever the tree does.`]
    : [`No run was found in which its trigger \`${trigger}\` happens.`];
}
