import { signal } from "@preact/signals";
import { editTree, type Gap, type TreeEdit } from "../../../editing/structure/edits.js";
import { itemAt } from "../../../editing/structure/outline.js";
import type { Template } from "../../../editing/templates.js";
import { toggleBreakpoint } from "../../state/breakpoints.js";
import { attempt } from "../../state/outcome.js";
import { compileNow } from "../../state/tree.js";
import { drawn, checkNow } from "../checking.js";
import { editInSteps, moveCursor } from "../document.js";
import { placedNodes } from "../running.js";
import { drawing, rowNumbers, selected, type Row } from "./drawing.js";
import { gapAfterStep, type Step } from "./gaps.js";

/** What the palette has been opened for. */
export const choosing = signal<"add" | "wrap" | undefined>(undefined);

/** Why the last edit was not made. */
export const refusal = signal<string | undefined>(undefined);

drawn.subscribe(() => (refusal.value = undefined));

/** The node that the keyboard has picked up. Its row is no more once the text changes. */
export const carried = signal<Row | undefined>(undefined);

/** Each new value asks for the focus to go to the selected row. */
export const focusRequest = signal({});

export function focusTree(): void {
  focusRequest.value = {};
}

export function select({ item }: Row): void {
  refusal.value = undefined;
  moveCursor(item.head.from);
}

/** Returns whether it was made. */
export function make(edit: TreeEdit): boolean {
  checkNow();
  const now = drawing.peek();
  if (!now) return false;
  const { value, error } = attempt(() => editTree(now.grammar, now.source, edit));
  refusal.value = error?.message;
  if (value)
    editInSteps(value.steps, itemAt(now.grammar.read(value.source), value.path)!.head.from);
  return !error;
}

/** A field commits as it goes, by when another editor may have put another node at its row's path. */
export function amend(row: Row, edit: TreeEdit): boolean {
  checkNow();
  if (drawing.peek()?.rows.includes(row)) return make(edit);
  refusal.value = "The text has changed meanwhile, so what you were typing is not in it.";
  return false;
}

/** With no gap, the new node goes round the selected one. */
export function add(template: Template, gap?: Gap): void {
  const path = selected.peek()?.path;
  if (gap ? make({ kind: "add", gap, template }) : path && make({ kind: "wrap", path, template })) {
    choosing.value = undefined;
    focusTree();
  }
}

export function moveSelected(step: Step): void {
  const row = selected.peek();
  const gap = row && gapAfterStep(row, step);
  if (gap) make({ kind: "move", path: row.path, gap });
}

export function remove({ path }: Row): void {
  make({ kind: "delete", path });
  focusTree();
}

export function togglePause(row: Row): void {
  compileNow();
  const [number] = rowNumbers.peek()[drawing.peek()!.rows.indexOf(row)] ?? [];
  if (number !== undefined) toggleBreakpoint(placedNodes.peek()!, number);
  else
    refusal.value =
      "Only a node of the tree that runs can have a breakpoint, and only while there are no errors.";
}
