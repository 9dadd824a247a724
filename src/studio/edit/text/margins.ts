/** The two margins beside the line numbers: breakpoints, and what became of each line's node. */

import { RangeSet, StateEffect, StateField, type Extension } from "@codemirror/state";
import {
  gutter,
  GutterMarker,
  lineNumbers,
  type BlockInfo,
  type EditorView,
} from "@codemirror/view";
import { computed, effect, untracked } from "@preact/signals";
import type { NodeStatus } from "../../../compiler/tree-map.js";
import { remembered } from "../../../editing/program.js";
import { statusOf } from "../../../editing/structure/running.js";
import { STATUS_MARKS } from "../../../views/marks.js";
import { html } from "../../../views/page/dom.js";
import { breakpoints, toggleBreakpoint } from "../../state/breakpoints.js";
import { compileNow } from "../../state/tree.js";
import { openFile } from "../../state/view.js";
import { pathOf } from "../../state/workspace.js";
import { fileInView, view } from "../document.js";
import { isSettling, placedNodes, statuses } from "../running.js";

class Mark extends GutterMarker {
  constructor(override readonly toDOM: () => Node) {
    super();
  }
}

const BREAKPOINT = new Mark(() => html("span", { class: "breakpoint", title: "Breakpoint" }));
const markOf = remembered(
  (status: NodeStatus) =>
    new Mark(() => html("span", { "data-status": status, title: status }, STATUS_MARKS[status])),
);

/** Marks that stay with their lines through edits, until they are set anew. */
function margin() {
  const set = StateEffect.define<RangeSet<GutterMarker>>();
  const field = StateField.define<RangeSet<GutterMarker>>({
    create: () => RangeSet.empty,
    update: (marks, { effects, changes }) =>
      effects.findLast((each) => each.is(set))?.value ?? marks.map(changes),
  });
  return {
    field,
    markers: ({ state }: EditorView) => state.field(field),
    show(marks: readonly (readonly [line: number, mark: GutterMarker])[]): void {
      const { doc } = view.state;
      const ranges = marks.flatMap(([line, mark]) =>
        line <= doc.lines ? mark.range(doc.line(line).from) : [],
      );
      const next = RangeSet.of(ranges, true);
      const now = view.state.field(field, false);
      if (now && !RangeSet.eq([now], [next]))
        untracked(() => view.dispatch({ effects: set.of(next) }));
    },
  };
}

const [pauses, results] = [margin(), margin()];

/** Each line's nodes. The first is the outermost, and `uses` has that once for each use of its tree. */
const nodesByLine = computed(() => {
  const nodes = placedNodes.value;
  const lines = new Map<number, { all: number[]; uses: number[] }>();
  nodes?.forEach(({ span, name }, id) => {
    if (pathOf(span.file) !== openFile.value) return;
    if (!lines.has(span.line)) lines.set(span.line, { all: [], uses: [] });
    const { all, uses } = lines.get(span.line)!;
    all.push(id);
    if (name === nodes[all[0]].name && span.column === nodes[all[0]].span.column) uses.push(id);
  });
  return nodes && lines;
});

export function toggleBreakpointOn(offset: number): boolean {
  compileNow();
  const ids = nodesByLine.peek()?.get(view.state.doc.lineAt(offset).number)?.all;
  if (ids)
    toggleBreakpoint(placedNodes.peek()!, ids.find((id) => breakpoints.peek().has(id)) ?? ids[0]);
  return true;
}

const domEventHandlers = {
  click: (_: EditorView, line: BlockInfo) => toggleBreakpointOn(line.from),
};

export const margins: Extension = [
  pauses.field,
  results.field,
  gutter({ class: "pauses", markers: pauses.markers, renderEmptyElements: true, domEventHandlers }),
  lineNumbers({ domEventHandlers }),
  gutter({ class: "results", markers: results.markers }),
];

/** Gives the way to end that. */
export function keepMarginsUpToDate(): () => void {
  return effect(() => {
    if (isSettling.value || fileInView.value !== openFile.value) return;
    const [lines, now] = [[...(nodesByLine.value ?? [])], statuses.value];
    const paused = lines.filter(([, { all }]) => all.some((id) => breakpoints.value.has(id)));
    if (nodesByLine.value) pauses.show(paused.map(([line]) => [line, BREAKPOINT]));
    const shown = now ? lines.map(([line, { uses }]) => [line, statusOf(uses, now)] as const) : [];
    results.show(
      shown.flatMap(([line, status]) =>
        status === "idle" ? [] : [[line, markOf(status)] as const],
      ),
    );
  });
}
