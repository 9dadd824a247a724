import { computed } from "@preact/signals";
import type { NodeKind } from "../../../compiler/tree-map.js";
import type { Problem } from "../../../editing/editing.js";
import {
  itemAt,
  itemsIn,
  pathAt,
  type Grammar,
  type Item,
  type Outline,
  type Path,
} from "../../../editing/structure/outline.js";
import { numbersOf, statusOf } from "../../../editing/structure/running.js";
import type { NodeInfo } from "../../../editing/vocabulary.js";
import { pathOf } from "../../state/workspace.js";
import { drawn, openSource } from "../checking.js";
import { cursor } from "../document.js";
import { isSettling, placedNodes, statuses } from "../running.js";

export interface Row {
  readonly item: Item;
  readonly path: Path;
  readonly kind: NodeKind | "tree" | "branch";
  readonly node?: NodeInfo;
  /** Whether one more child would be welcome. */
  readonly hasRoom: boolean;
  /** For it and each node above it, whether a sibling follows. */
  readonly continues: readonly boolean[];
  readonly problems: readonly Problem[];
}

export interface Drawing {
  readonly file: string;
  readonly source: string;
  readonly grammar: Grammar;
  readonly outline: Outline;
  readonly rows: readonly Row[];
}

function kindOf({ role, title, inside, children, names }: Item, node?: NodeInfo): Row["kind"] {
  if (role !== "node") return role;
  if (node) return node.kind;
  if (inside || children.length > 0) return "composite";
  const acts =
    names.length > 0
      ? /^[A-Z]/.test(title)
      : /^var |^[\w.]+ ?[+-]?=(?!=)|^[A-Z].*\buntil\b/.test(title);
  return acts ? "action" : "condition";
}

/** The open file as the diagram has it. With a syntax error it has no rows. */
export const drawing = computed((): Drawing | undefined => {
  const { file, source, services, problems } = drawn.value;
  const grammar = services?.grammar(file);
  if (!services || !grammar) return undefined;
  const outline = grammar.read(source);
  const nodes = services.nodes(file);
  const places = problems.map((problem) =>
    problem.file === file ? pathAt(outline, problem.from)?.join() : undefined,
  );
  const rows = itemsIn(outline).map(({ item, path }): Row => {
    const node = item.role === "node" && item.names.length > 0 ? nodes.get(item.title) : undefined;
    const most = item.role === "tree" ? 1 : (node?.mostChildren ?? (item.inside ? Infinity : 0));
    return {
      item,
      path,
      node,
      kind: kindOf(item, node),
      hasRoom: item.children.length < most,
      continues: path
        .slice(1)
        .map(
          (index, level) => index < itemAt(outline, path.slice(0, level + 1))!.children.length - 1,
        ),
      problems: problems.filter((_, index) => places[index] === path.join()),
    };
  });
  return { file, source, grammar, outline, rows };
});

export function rowAt(path: Path | undefined): Row | undefined {
  return path && drawing.value?.rows.find((row) => row.path.join() === path.join());
}

/** For a moment after a key, places in the text are not those of the drawing. */
const isBehind = computed(() => drawing.value?.source !== openSource.value);

let cursorInDrawing = 0;

export const selected = computed(() => {
  if (!isBehind.value) cursorInDrawing = cursor.value;
  return drawing.value && rowAt(pathAt(drawing.value.outline, cursorInDrawing));
});

let lastNumbers: (readonly number[])[] = [];

/** The numbers of the compiled nodes, for each row. */
export const rowNumbers = computed(() => {
  const [now, nodes] = [drawing.value, isBehind.value ? undefined : placedNodes.value];
  const isWaiting = isSettling.value || isBehind.value;
  if (isWaiting && now?.rows.length === lastNumbers.length) return lastNumbers;
  const numbers =
    now && nodes && numbersOf(now.outline, now.source, nodes, (file) => pathOf(file) === now.file);
  return (lastNumbers = numbers ? now.rows.map(({ item }) => numbers.get(item) ?? []) : []);
});

export const rowStatuses = computed(() =>
  rowNumbers.value.map((numbers) => statusOf(numbers, statuses.value ?? [])),
);
