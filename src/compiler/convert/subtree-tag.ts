import type { Span } from "../../base/span.js";
import type { Expression } from "../../language/model.js";
import { termsIn } from "../../language/walk.js";
import { tag, type Tag } from "../../language/xml/print.js";
import type { Source } from "./source.js";
import type { Argument, Call, TreeKeys } from "./tree-keys.js";

/** What writing a subtree's call needs of the document's writer. */
export interface TagWriter {
  readonly source: Source;
  readonly trees: ReadonlyMap<string, { readonly id: string; readonly keys: TreeKeys }>;
  readonly countsWrites: boolean;
  attribute(value: Expression, type: string | undefined, keys: TreeKeys): string | undefined;
  script(key: string, value: Expression, keys: TreeKeys): Tag;
  own(name: string, attributes: Tag["attributes"], ...children: Tag[]): Tag;
  group(tags: readonly Tag[]): Tag;
  before(steps: readonly Tag[], node: Tag, call: Call): Tag;
  refuseIfAskedAgain(span: Span): void;
}

/** Copies a key if it is set. */
function copy(from: string, to: string): Tag {
  return tag("ForceSuccess", {}, tag("SetBlackboard", { value: `{${from}}`, output_key: to }));
}

/**
 * A `.btc` subtree copies `in` and `out` values on every tick, where an XML one shares the caller's
 * keys. A key is shared only where nothing could tell the two apart, and is otherwise copied.
 */
export function subtreeTag(call: Call, given: Argument[], keys: TreeKeys, writer: TagWriter): Tag {
  const { source, trees, countsWrites } = writer;
  const { id, keys: inner } = trees.get(call.name)!;
  const hasCleanUp = source.cleansUp(inner.tree);

  const mentions = (name: string, others: Argument[]): boolean =>
    others.some(({ value }) => termsIn(value).some((t) => t.kind === "name" && t.name === name));

  /** Whether the variable stays as it is while the subtree is ticked. */
  function isSteady(name: string): boolean {
    if (!keys.isShared(name)) {
      const aliases = given.filter(({ direction }) => direction === "inout");
      return keys.directionOf(name) !== "inout" && !mentions(name, aliases);
    }
    const writers = [...trees.values()].filter(
      (tree) => tree.keys.isShared(name) && tree.keys.writesTo(name),
    );
    return writers.length === 0 && !name.endsWith(".dead");
  }

  function mayShare(argument: Argument): boolean {
    const { port, direction, value } = argument;
    if (direction === "inout") return true;
    if (countsWrites) return false;
    if (direction === "in") {
      if (inner.writesTo(port) > 0) return false;
      return value.kind !== "name" || (!hasCleanUp && isSteady(value.name));
    }
    if (value.kind !== "name" || keys.isShared(value.name)) return false;
    const isOwn = (keys.directionOf(value.name) ?? "out") === "out";
    const others = given.filter((other) => other !== argument);
    return isOwn && keys.writesTo(value.name) === 1 && !mentions(value.name, others);
  }

  const attributes: Record<string, string> = { ID: id };
  const [copiesIn, copiesOut]: Tag[][] = [[], []];
  for (const argument of given) {
    const { port, direction, value } = argument;
    const declared = inner.tree.ports.find(({ name }) => name === port)!;
    const shared = mayShare(argument) ? writer.attribute(value, declared.type, keys) : undefined;
    const key = shared === undefined ? keys.spare(`${id}_${port}`) : "";
    attributes[inner.keyOf(port)] = shared ?? `{${key}}`;
    if (shared !== undefined) continue;
    if (direction === "in") {
      const isKey = value.kind === "name";
      copiesIn.push(isKey ? copy(keys.keyOf(value.name), key) : writer.script(key, value, keys));
    } else if (value.kind === "name" && !hasCleanUp) {
      copiesOut.push(copy(key, keys.keyOf(value.name)));
    } else {
      const message = `XML has no equal for how \`${call.name}\` hands \`${port}\` back`;
      source.refuse(call.span, message, "Make the parameter `inout`, and give it a variable.");
    }
  }
  if (copiesOut.length > 0) writer.refuseIfAskedAgain(call.span);
  const subtree = tag("SubTree", attributes);
  const handingBack = copiesOut.length
    ? writer.own("OnTick", {}, subtree, writer.group(copiesOut))
    : subtree;
  return writer.before(copiesIn, handingBack, call);
}
