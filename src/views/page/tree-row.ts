import type { MappedNode, NodeStatus } from "../../compiler/tree-map.js";
import { STATUS_MARKS, nodeText } from "../marks.js";
import { html, setText } from "./dom.js";
import { HistoryStrip } from "./history-strip.js";

/** One node's line in the tree. */
export class TreeRow {
  readonly element: HTMLElement;
  readonly history: HistoryStrip;
  readonly children: TreeRow[];
  /** How many nodes lie below it. */
  readonly descendants: number;
  /** Set once the user has folded or unfolded it. */
  choice: boolean | undefined;
  private readonly mark = html("span", { class: "mark", "aria-hidden": "true" });
  private readonly word = html("span", { class: "word" });

  /** `continues` says, for this node and each above it but the root, whether a sibling follows. */
  constructor(
    nodes: readonly MappedNode[],
    readonly id: number,
    readonly parent?: TreeRow,
    continues: readonly boolean[] = [],
  ) {
    const node = nodes[id];
    this.history = new HistoryStrip(id);
    this.children = node.children.map(
      (child, place) =>
        new TreeRow(nodes, child, this, [...continues, place < node.children.length - 1]),
    );
    this.descendants = this.children.reduce((sum, child) => sum + 1 + child.descendants, 0);
    const guides = guideClasses(continues).map((name) => html("span", { class: name }));
    this.element = html(
      "div",
      {
        role: "treeitem",
        class: `row ${node.kind}`,
        tabindex: parent ? -1 : 0,
        "aria-level": continues.length + 1,
        title: `${nodeText(node)}\n${node.kind}, ${node.span.file}:${node.span.line}`,
      },
      ...guides,
      this.mark,
      html(
        "span",
        { class: "text" },
        html("span", { class: "label" }, node.label ?? ""),
        html("span", { class: "name" }, ...keepingMinuses(node.name)),
        html("span", { class: "ports" }, ...keepingMinuses(node.ports && ` (${node.ports})`)),
      ),
      html("span", { class: "fold", "aria-hidden": "true", "data-count": this.descendants }),
      this.word,
      this.history.element,
    );
  }

  get isOpen(): boolean {
    return this.element.ariaExpanded === "true";
  }

  /** This row and all below it, in order. */
  all(): TreeRow[] {
    return [this, ...this.children.flatMap((child) => child.all())];
  }

  show(status: NodeStatus, isOpen: boolean): void {
    if (this.children.length > 0 && this.element.ariaExpanded !== String(isOpen)) {
      this.element.ariaExpanded = String(isOpen);
    }
    if (this.element.dataset.status === status) return;
    this.element.dataset.status = status;
    setText(this.mark, STATUS_MARKS[status]);
    setText(this.word, status);
  }
}

/** The lines that lead to a row, one for each level. */
export function guideClasses(continues: readonly boolean[]): string[] {
  return continues.map(
    (more, level) => `guide${more ? " more" : ""}${level === continues.length - 1 ? " elbow" : ""}`,
  );
}

/** A browser takes a minus for a hyphen, and would end a line after it. */
function keepingMinuses(text: string): (Node | string)[] {
  return text
    .split(/(\s+)/)
    .map((word) => (/-./.test(word) ? html("span", { class: "whole" }, word) : word));
}
