/** Spells a py_trees tree, given as JSON, in `.btc`. */
export function pyTreesToBtc(root) {
  /** An `EternalGuard`'s condition lets its child run on anything but a failure. */
  const conditions = new Set();
  let statusVariables = 0;

  function spell({ type, args = {}, children = [] }) {
    const node = (head, parts = children.map(spell)) => `${head} {\n${parts.join("\n")}\n}`;
    switch (type) {
      case "Leaf":
        return args.name;
      case "Sequence":
        return node(args.memory ? "Sequence" : "ReactiveSequence");
      case "Selector":
        return node(args.memory ? "Fallback" : "ReactiveFallback");
      case "Parallel": {
        if (args.policy === "SuccessOnOne" && children.length > 0) {
          return node("Parallel (success <- 1, synchronise <- false)");
        }
        const parts = children.map((child, index) =>
          args.selected?.includes(index) === false
            ? `Background { ${spell(child)} }`
            : spell(child),
        );
        return node(`Parallel (synchronise <- ${args.synchronise ?? true})`, parts);
      }
      case "Repeat":
        if (args.num_success < 0) return node("SuccessIsRunning");
        return node(`Repeat (n <- ${args.num_success}, pause <- false)`);
      case "Retry":
        return node(`Retry (n <- ${Math.max(1, args.num_failures)}, pause <- false)`);
      case "Condition":
        return node(`WaitUntil (status <- "${args.status.toLowerCase()}")`);
      case "OneShot":
        return node(
          `OneShot (after <- "${args.policy === "ON_COMPLETION" ? "completion" : "success"}")`,
        );
      case "Timeout":
        return node(`Timeout (ms <- ${Math.round(1000 * (args.duration ?? 5))})`);
      case "StatusToBlackboard":
        return node(`StatusToBlackboard (status -> status${statusVariables++})`);
      case "EternalGuard":
        conditions.add(args.condition);
        return node("EternalGuard", [args.condition, ...children.map(spell)]);
      default:
        return node(type);
    }
  }

  return { text: `tree main = ${spell(root)}\n`, conditions };
}
