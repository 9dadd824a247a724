import type { Span } from "../../base/span.js";
import { meaningOf } from "../loose-text.js";
import { literal, MAX_NODES, type Expression, type TreeNode } from "../model.js";
import { placeholder } from "../reader.js";
import * as make from "./make.js";
import { always, branch, builtIn, keyValue, portValue } from "./make.js";
import { MANY, NONE, ONE, parsed, status, typed, type Native, type Use } from "./native.js";
import { parseScript } from "./script.js";

/** A node that gives this status at once. Not for `RUNNING`. */
function giving(name: string, span: Span): TreeNode {
  return name === "SKIPPED" ? builtIn("Skip", span) : always(name === "SUCCESS", span);
}

/** A node that Espalier has too, with the same ports. */
function alike(name: string, children: Native["children"], port?: string, type?: "bool"): Native {
  return {
    children,
    optional: port === undefined ? [] : [port],
    read: (use) =>
      builtIn(
        name,
        use.span,
        use.children,
        port ? { [port]: typed(use, port, type ?? "int") } : {},
      ),
  };
}

function rounds(name: string, port: string): Native {
  return {
    children: ONE,
    required: [port],
    read(use) {
      const { span, children, problems } = use;
      const count = typed(use, port, "int")!;
      const isBounded = count.kind === "number" && count.value !== -1;
      const atOnce = !(isBounded && count.value <= 1) && use.isOld();
      if (atOnce && !isBounded) {
        const message = "Version 3 could spin here for ever, so each instant round takes a tick.";
        problems.warning("xml-differs", span, message, "Version 4 does the same.");
      }
      const yields = atOnce && isBounded ? literal(false, span) : undefined;
      return builtIn(name, span, children, { [port]: count, yield: yields });
    },
  };
}

/** BehaviorTree.CPP reads a time once, at the start, where Espalier's nodes read it on every tick. */
function timed(name: string, port: string, children: Native["children"]): Native {
  return {
    children,
    required: [port],
    read(use) {
      const { span } = use;
      const value = typed(use, port, "int")!;
      if (value.kind !== "name") return builtIn(name, span, use.children, { ms: value });
      const target = use.newKey();
      const node = builtIn(name, span, use.children, { ms: { ...value, name: target } });
      return { kind: "if", condition: { kind: "assign", target, value, span }, then: [node], span };
    },
  };
}

function script(shape: typeof make.action, whole = false): Native {
  return {
    children: NONE,
    required: ["code"],
    read: ({ ports, problems, span }) => shape(parseScript(ports.code, problems, whole), span),
  };
}

/** An unset key equals nothing. It reads as zero here, so only a test for zero need ask. */
function matches(left: Expression, right: Expression): TreeNode {
  const isZero = (value: Expression): boolean =>
    value.kind !== "text" || !(meaningOf(value.value) && meaningOf(value.value, "bool"));
  const { span } = right;
  const keys = [left, right].filter(({ kind }) => kind === "name");
  const asked = isZero(left) && isZero(right) ? keys.map(make.isSet) : [];
  const equal: Expression = { kind: "binary", operator: "==", left, right, span };
  return make.test(
    [...asked, equal].reduce((left, right) => ({
      kind: "binary",
      operator: "&&",
      left,
      right,
      span,
    })),
  );
}

function switchOf(count: number): Native {
  const cases = Array.from({ length: count }, (_, index) => `case_${index + 1}`);
  return {
    children: [count + 1, count + 1],
    required: ["variable"],
    texts: ["variable"],
    optional: cases,
    read: ({ ports, children, span }) =>
      cases.reduceRight((rest, port, index) => {
        const applies = ports[port]
          ? matches(portValue(ports.variable), portValue(ports[port]))
          : always(false, span);
        return builtIn("WhileDoElse", span, [applies, children[index], rest]);
      }, children[count]),
  };
}

function loopOf(type: string): Native {
  return {
    children: ONE,
    required: ["queue"],
    texts: ["queue"],
    optional: ["value", "if_empty"],
    read(use) {
      const { ports, span, children, problems } = use;
      const queue = portValue(ports.queue);
      if (queue.kind !== "text") {
        const message = "A queue cannot come from a key that changes: the board keeps no lists.";
        const hint = "Write the items out, as in `1;2;3`, or have a leaf hand them out in turn.";
        problems.error("xml-limit", queue.span, message, hint);
        // The item still counts as written, so that its readers are not blamed too.
        const item = ports.value && keyValue(ports.value);
        const write: TreeNode[] = item
          ? [{ kind: "assign", target: item.name, value: item, span }]
          : [];
        return placeholder(span, [...write, ...children]);
      }
      const items = queue.value ? queue.value.replace(/;$/, "").split(";") : [];
      if (items.length > MAX_NODES) problems.tooMany("items", MAX_NODES, queue.span);
      const steps = items.map((item): TreeNode => {
        const value = parsed(use, item, type, queue.span);
        if (!ports.value) return always(true, span);
        return { kind: "assign", target: keyValue(ports.value).name, value, span: queue.span };
      });
      const last = status(use, "if_empty", "SUCCESS").toLowerCase();
      const if_empty = last === "success" ? undefined : literal(last, span);
      return builtIn("ForEach", span, [...steps, ...children], { if_empty });
    },
  };
}

function targetOf({ ports, problems }: Use, port: string): Expression & { kind: "name" } {
  if (ports[port].value === "") {
    const message = `\`${port}\` is left empty, so no key changes.`;
    problems.warning("missing-port", ports[port].span, message, "Name a key.");
  }
  return keyValue(ports[port]);
}

function watching(
  children: Native["children"],
  read: (use: Use, updated: TreeNode) => TreeNode,
): Native {
  return {
    children,
    required: ["entry"],
    read: (use) =>
      read(use, builtIn("WasEntryUpdated", use.span, [], { entry: keyValue(use.ports.entry) })),
  };
}

const BLACKBOARD_CHECK: Native = {
  children: ONE,
  required: ["value_A", "value_B"],
  texts: ["value_A", "value_B"],
  optional: ["return_on_mismatch"],
  replacedBy: "Precondition",
  read(use) {
    const { ports, span, children } = use;
    const equal = matches(portValue(ports.value_A), portValue(ports.value_B));
    const mismatch = status(use, "return_on_mismatch", "FAILURE");
    return mismatch === "RUNNING"
      ? builtIn("WhileDoElse", span, [builtIn("WaitUntil", span, [equal]), ...children])
      : builtIn("WhileDoElse", span, [equal, ...children, giving(mismatch, span)]);
  },
};

/** Nodes whose name, ports and meaning are the same in both. */
export const SAME_IN_BOTH: Readonly<Record<string, Native>> = {
  ...Object.fromEntries([
    ...["Sequence", "Fallback"]
      .flatMap((name) => [name, `Reactive${name}`, `Async${name}`])
      .map((name) => [name, alike(name, MANY)]),
    ...["Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure"].map((name) => [
      name,
      alike(name, ONE),
    ]),
  ]),
  WhileDoElse: alike("WhileDoElse", [2, 3]),
  ParallelAll: alike("ParallelAll", MANY, "max_failures"),
  RunOnce: alike("RunOnce", ONE, "then_skip", "bool"),
  WasEntryUpdated: watching(NONE, (_, updated) => updated),
  TryCatch: {
    children: [2, Infinity],
    optional: ["catch_on_halt"],
    read(use) {
      const { span, children } = use;
      const parts = [make.sequence(span, children.slice(0, -1)), children.at(-1)!];
      return builtIn("TryCatch", span, parts, {
        catch_on_halt: typed(use, "catch_on_halt", "bool"),
      });
    },
  },
};

/** How each of BehaviorTree.CPP's nodes is made from Espalier's. */
export const NATIVES: ReadonlyMap<string, Native> = new Map(
  Object.entries<Native>({
    ...SAME_IN_BOTH,
    SequenceWithMemory: alike("AsyncSequenceWithMemory", MANY),
    SequenceStar: { ...alike("SequenceStar", MANY), replacedBy: "SequenceWithMemory" },
    Repeat: rounds("RepeatUntilFailure", "num_cycles"),
    RetryUntilSuccessful: rounds("RetryUntilSuccessful", "num_attempts"),
    RetryUntilSuccesful: {
      ...rounds("RetryUntilSuccessful", "num_attempts"),
      replacedBy: "RetryUntilSuccessful",
    },
    Timeout: timed("Deadline", "msec", ONE),
    Delay: timed("Delay", "delay_msec", ONE),
    Sleep: timed("Wait", "msec", NONE),
    AlwaysSuccess: { children: NONE, read: ({ span }) => always(true, span) },
    AlwaysFailure: { children: NONE, read: ({ span }) => always(false, span) },
    Script: script(make.action),
    ScriptCondition: script(make.condition),
    IntScript: script(make.action, true),
    IntCondition: script(make.condition, true),
    LoopInt: loopOf("int"),
    LoopBool: loopOf("bool"),
    LoopDouble: loopOf("ref"),
    LoopString: loopOf("symbol"),
    SkipUnlessUpdated: watching(ONE, ({ span, children }, updated) =>
      branch(span, updated, children[0], builtIn("Skip", span)),
    ),
    WaitValueUpdate: watching(ONE, ({ span, children }, updated) =>
      make.once(span, updated, children[0]),
    ),
    ...Object.fromEntries([2, 3, 4, 5, 6].map((count) => [`Switch${count}`, switchOf(count)])),
    ...Object.fromEntries(
      ["Int", "Double", "String", "Bool"].map((type) => [
        `BlackboardCheck${type}`,
        BLACKBOARD_CHECK,
      ]),
    ),

    Parallel: {
      children: MANY,
      optional: [
        "success_count",
        "failure_count",
        "success_threshold",
        "failure_threshold",
        "threshold",
      ],
      read(use) {
        const count = (port: string): Expression | undefined => typed(use, port, "int");
        // With the oldest spelling it fails only once it can no longer succeed.
        const all = use.ports.threshold ? literal(-1, use.span) : undefined;
        return builtIn("EagerParallel", use.span, use.children, {
          success_count: count("success_count") ?? count("success_threshold") ?? count("threshold"),
          failure_count: count("failure_count") ?? count("failure_threshold") ?? all,
        });
      },
    },

    IfThenElse: {
      children: [2, 3],
      read: ({ span, children: [condition, then, otherwise] }) =>
        branch(span, condition, then, otherwise ?? always(false, span)),
    },

    Precondition: {
      children: ONE,
      required: ["if"],
      optional: ["else"],
      read(use) {
        const { ports, problems, span, children } = use;
        const holds = make.condition(parseScript(ports.if, problems), span);
        const otherwise = status(use, "else", "FAILURE");
        return otherwise === "RUNNING"
          ? make.once(span, holds, children[0])
          : branch(span, holds, children[0], giving(otherwise, span));
      },
    },

    SetBlackboard: {
      children: NONE,
      required: ["output_key", "value"],
      texts: ["output_key", "value"],
      read(use) {
        const { ports, span } = use;
        const value = portValue(ports.value);
        const write: TreeNode = {
          kind: "assign",
          target: targetOf(use, "output_key").name,
          value,
          span,
        };
        return value.kind === "name"
          ? make.sequence(span, [make.test(make.isSet(value)), write])
          : write;
      },
    },

    UnsetBlackboard: {
      children: NONE,
      required: ["key"],
      texts: ["key"],
      read: (use) => builtIn("Unset", use.span, [], { variable: targetOf(use, "key") }),
    },
  }),
);
