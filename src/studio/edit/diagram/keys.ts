import { redo, undo } from "@codemirror/commands";
import { stepThroughHistory } from "../parts.js";
import {
  carried,
  choosing,
  focusTree,
  make,
  moveSelected,
  remove,
  select,
  togglePause,
} from "./actions.js";
import { drawing, rowAt, type Row } from "./drawing.js";
import { gapAt, placeToAdd } from "./gaps.js";

function nameOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...held.filter(Boolean), key.length === 1 ? key.toUpperCase() : key].join("+");
}

function obey(event: KeyboardEvent, actions: Readonly<Record<string, () => unknown>>): boolean {
  const action = actions[nameOf(event)];
  if (!action) return false;
  event.preventDefault();
  action();
  return true;
}

function putDown(onto: Row): void {
  const [row, place] = [carried.peek(), placeToAdd(onto)];
  if (row && place && drawing.peek()!.rows.includes(row))
    make({ kind: "move", path: row.path, gap: gapAt(place.row, place.side) });
  carried.value = undefined;
}

export function onKeyInRow(event: KeyboardEvent, row: Row): void {
  const { rows } = drawing.peek()!;
  const go = (to?: Row) => () => to && select(to);
  const pane = (event.currentTarget as HTMLElement).closest(".pane")!;
  const isObeyed = obey(event, {
    ArrowUp: go(rows[rows.indexOf(row) - 1]),
    ArrowDown: go(rows[rows.indexOf(row) + 1]),
    ArrowLeft: go(rowAt(row.path.slice(0, -1))),
    ArrowRight: go(rowAt([...row.path, 0])),
    Home: go(rows[0]),
    End: go(rows.at(-1)),
    "Shift+ArrowUp": () => moveSelected("up"),
    "Shift+ArrowDown": () => moveSelected("down"),
    "Shift+ArrowLeft": () => moveSelected("out"),
    "Shift+ArrowRight": () => moveSelected("in"),
    Delete: () => remove(row),
    Backspace: () => remove(row),
    "Ctrl+X": () => (carried.value = row),
    "Ctrl+V": () => putDown(row),
    Escape: () => (carried.value = undefined),
    B: () => togglePause(row),
  });
  if (isObeyed) return focusTree();
  obey(event, {
    A: () => (choosing.value = "add"),
    W: () => row.item.role === "node" && (choosing.value = "wrap"),
    Enter: () => pane.querySelector<HTMLElement>(".dock :is(input, .port-fields select)")?.focus(),
  });
}

/** In a field, these keys undo only the typing there. */
export function onKeyInPane(event: KeyboardEvent): void {
  const isInField = event.target instanceof HTMLInputElement;
  const step = (direction: typeof undo) => () => {
    stepThroughHistory(direction);
    focusTree();
  };
  if (!isInField)
    obey(event, { "Ctrl+Z": step(undo), "Ctrl+Shift+Z": step(redo), "Ctrl+Y": step(redo) });
  if (event.key !== "Escape") return;
  choosing.value = undefined;
  focusTree();
}
