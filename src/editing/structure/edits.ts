/** What a diagram can do to a tree. Each changes only the lines that it must. */

import { UserError } from "../../base/errors.js";
import { isName } from "../../language/btc/operators.js";
import type { Template } from "../templates.js";
import type { TextEdit } from "../text.js";
import { Draft } from "./draft.js";
import {
  isWithin,
  itemsIn,
  type Grammar,
  type Item,
  type Path,
  type PortSetting,
} from "./outline.js";

type Text = Pick<Template, "opening" | "closing">;

/** A place among an item's children, counted as they stand before the edit. */
export interface Gap {
  readonly parent: Path;
  readonly index: number;
}

export type TreeEdit =
  | { readonly kind: "add"; readonly gap: Gap; readonly template: Text }
  | { readonly kind: "move"; readonly path: Path; readonly gap: Gap }
  | { readonly kind: "delete"; readonly path: Path }
  /** Puts a node, and the `count - 1` after it, into a new parent. */
  | { readonly kind: "wrap"; readonly path: Path; readonly template: Text; readonly count?: number }
  | { readonly kind: "set-port"; readonly path: Path; readonly port: PortSetting }
  | { readonly kind: "remove-port"; readonly path: Path; readonly name: string }
  | { readonly kind: "set-label"; readonly path: Path; readonly label: string }
  /** Calls another node, with the same ports and children. */
  | { readonly kind: "set-name"; readonly path: Path; readonly name: string }
  /** For a condition, an assignment, and the first line of an `if` or a `while`. */
  | { readonly kind: "set-head"; readonly path: Path; readonly text: string };

export interface Edited {
  readonly source: string;
  /** Each is an edit of the text that the one before it leaves. */
  readonly steps: readonly TextEdit[];
  /** Where the node is now or, if it is gone, the one that is nearest. */
  readonly path: Path;
}

/** Throws a `UserError` that says why, if the edit cannot be made. */
export function editTree(grammar: Grammar, source: string, edit: TreeEdit): Edited {
  const draft = new Draft(grammar, source);
  const path = carryOut(draft, edit);
  return { source: draft.source, steps: draft.steps, path };
}

function carryOut(draft: Draft, edit: TreeEdit): Path {
  switch (edit.kind) {
    case "add":
      return insert(draft, edit.gap, () => edit.template.opening + (edit.template.closing ?? ""));
    case "move":
      return move(draft, edit.path, edit.gap);
    case "delete":
      return remove(draft, edit.path);
    case "wrap":
      return wrap(draft, edit.path, edit.template, edit.count);
    default:
      amend(draft, edit);
      return edit.path;
  }
}

function nodeAt(draft: Draft, path: Path, action: string): Item {
  const item = draft.item(path);
  if (item.role !== "node")
    throw new UserError(`Only a node can be ${action}, not a ${item.role}.`);
  return item;
}

/** A second root brings a `Sequence` for both. */
function insert(draft: Draft, { parent, index }: Gap, text: (margin: string) => string): Path {
  const { role, children, inside, names, title } = draft.item(parent);
  if (role === "tree" && children.length > 0) {
    const root = wrap(draft, [...parent, 0], draft.grammar.sequence, children.length);
    return insert(draft, { parent: root, index }, text);
  }
  if (!inside && names.length === 0) throw new UserError(`\`${title}\` takes no children.`);
  draft.unfold(parent);
  draft.insertLines(parent, index, text(draft.marginWithin(draft.item(parent))));
  return [...parent, Math.min(index, children.length)];
}

function move(draft: Draft, path: Path, gap: Gap): Path {
  nodeAt(draft, path, "moved");
  if (isWithin(gap.parent, path)) throw new UserError("A node cannot be moved into itself.");
  const [parent, index] = [path.slice(0, -1), path.at(-1)!];
  if (path.length === 2 && draft.item(parent).children.length === 1) {
    throw new UserError("A tree's root cannot be moved away.");
  }
  const target = [...gap.parent, gap.index];
  const isAmongSiblings = isWithin(target, parent) && target.length >= path.length;
  if (isAmongSiblings && target[parent.length] > index) target[parent.length]--;
  if (target.length === path.length && isWithin(target, path)) return path;

  draft.unfold(parent);
  const before = new Draft(draft.grammar, draft.source);
  const item = draft.item(path);
  const lines = { from: draft.startOf(item), to: draft.endOf(item) };
  draft.removeLines(lines);
  const shifted = { parent: target.slice(0, -1), index: target.at(-1)! };
  return insert(draft, shifted, (margin) => before.shifted(lines, margin));
}

function remove(draft: Draft, path: Path): Path {
  const [parent, index] = [path.slice(0, -1), path.at(-1)!];
  const { role, title, from, to } = draft.item(path);
  if (role === "branch" && /^else\b/.test(title)) {
    draft.rewrite(path, { from: draft.item([...parent, index - 1]).to, to, insert: "" });
    return parent;
  }
  nodeAt(draft, path, "deleted");
  if (!draft.item(parent).inside) {
    const { opening, closing } = draft.grammar.sequence;
    draft.rewrite(path, { from, to, insert: opening + closing });
    return path;
  }
  draft.unfold(parent);
  const item = draft.item(path);
  const range = { from: item.from, to: draft.endOf(item) };
  const comments = draft.commentsIn(range);
  if (comments.length === 0) draft.removeLines(range);
  else draft.apply({ ...range, insert: comments.join(`\n${draft.marginAt(item.from)}`) });
  const left = draft.item(parent).children.length;
  return left > 0 ? [...parent, Math.min(index, left - 1)] : parent;
}

function wrap(draft: Draft, path: Path, { opening, closing }: Text, count = 1): Path {
  nodeAt(draft, path, "wrapped");
  if (closing === undefined) throw new UserError(`\`${opening}\` takes no children.`);
  const parent = path.slice(0, -1);
  if (draft.item(parent).inside) draft.unfold(parent);
  const last = draft.item([...parent, path.at(-1)! + count - 1]);
  const range = { from: draft.item(path).from, to: draft.endOf(last) };
  const margin = draft.marginAt(range.from);
  const inner = margin + draft.level;
  const insert = `${opening}\n${inner}${draft.shifted(range, inner)}\n${margin}${closing}`;
  draft.apply({ ...range, insert });
  return path;
}

type Amendment = Exclude<TreeEdit, { kind: "add" | "move" | "delete" | "wrap" }>;

const compact = (text = ""): string => text.replace(/\s/g, "");

/** What a user has typed must stay in its place, and not spill into more ports, nodes or comments. */
function amend(draft: Draft, edit: Amendment): void {
  const { grammar, source, outline } = draft;
  const { path } = edit;
  const item = edit.kind === "set-head" ? draft.item(path) : nodeAt(draft, path, "changed");
  const refuse = (text: string, what: string): never => {
    throw new UserError(`\`${text}\` is not ${what}.`);
  };
  const hasSpilt = (): boolean =>
    itemsIn(draft.outline).length !== itemsIn(outline).length ||
    draft.outline.comments.length !== outline.comments.length;
  if (item.names.length === 0 && edit.kind !== "set-head" && edit.kind !== "set-label") {
    refuse(item.title, "a node with a name and ports");
  }

  switch (edit.kind) {
    case "set-port": {
      const { name, value } = edit.port;
      if (!isName(name)) refuse(name, "a port's name");
      draft.rewrite(path, grammar.setPort(item, edit.port));
      const written = hasSpilt()
        ? undefined
        : draft.item(path).ports.findLast((port) => port.name === name);
      if (!written || compact(written.value) !== compact(value)) refuse(value, "one value");
      return;
    }
    case "remove-port": {
      const port = item.ports.findLast(({ name }) => name === edit.name);
      if (port) draft.rewrite(path, grammar.removePort(item, port, source));
      return;
    }
    case "set-label":
      return draft.rewrite(path, grammar.setLabel(item, edit.label, source));
    case "set-name":
      if (!isName(edit.name)) refuse(edit.name, "a node's name");
      return draft.apply(...item.names.map((range) => ({ ...range, insert: edit.name })));
    case "set-head":
      if (!edit.text.trim()) throw new UserError("A node cannot be empty. Delete it instead.");
      if (item.role === "tree") refuse(item.title, "a node");
      draft.rewrite(path, { ...item.head, insert: edit.text.trim() });
      if (hasSpilt()) refuse(edit.text, "one node");
  }
}
