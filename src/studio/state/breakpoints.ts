import { signal } from "@preact/signals";
import type { MappedNode } from "../../compiler/tree-map.js";
import { nodeText } from "../../views/marks.js";

/** The nodes at which the simulation pauses, by their numbers in the compiled tree. */
export const breakpoints = signal<ReadonlySet<number>>(new Set());

/** A subtree's node has a number for each use, and they go on and off together. */
export function toggleBreakpoint(nodes: readonly MappedNode[], id: number): void {
  const { span, name } = nodes[id];
  const next = new Set(breakpoints.peek());
  const wasSet = next.has(id);
  nodes.forEach(({ span: { file, line, column }, name: otherName }, other) => {
    if (file !== span.file || line !== span.line || column !== span.column || otherName !== name)
      return;
    if (wasSet) next.delete(other);
    else next.add(other);
  });
  breakpoints.value = next;
}

/** Keeps each breakpoint on its node across an edit. */
export function carryBreakpoints(
  before: readonly MappedNode[],
  after: readonly MappedNode[],
): void {
  if (breakpoints.peek().size === 0) return;
  const [was, now] = [before, after].map((nodes) => nodes.map(nodeText));
  const shortest = Math.min(was.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && was[head] === now[head]) head++;
  while (head + tail < shortest && was.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const carried = [...breakpoints.peek()].flatMap((id) => {
    if (id >= was.length) return [];
    if (id < head) return id;
    if (id >= was.length - tail) return id + now.length - was.length;
    const moved = now.indexOf(was[id], head);
    if (moved >= 0 && moved < now.length - tail) return moved;
    return was.length === now.length && before[id].kind === after[id].kind ? id : [];
  });
  breakpoints.value = new Set(carried);
}
