import { computed } from "@preact/signals";
import type { MappedNode } from "../../compiler/tree-map.js";
import { compiled, treeError } from "../state/tree.js";
import { onShow, openFile } from "../state/view.js";
import { pathOf } from "../state/workspace.js";
import { openSource } from "./checking.js";

/** The open file, as it was when it was last compiled. */
const compiledText = computed(
  () => [...(compiled.value?.sources ?? [])].find(([file]) => pathOf(file) === openFile.value)?.[1],
);

/** The compiled nodes, for as long as their places are those of the open file's text. */
export const placedNodes = computed(() =>
  compiledText.value === openSource.value ? compiled.value?.map.nodes : undefined,
);

/** An edit has not been compiled yet. Marks stay as they are meanwhile, or they would blink at each key. */
export const isSettling = computed(
  () => !placedNodes.value && !treeError.value && compiledText.value !== undefined,
);

const shownNodes = computed(() => onShow.value?.scene.nodes);

const isSame = (one: MappedNode, other: MappedNode): boolean =>
  one.name === other.name &&
  one.ports === other.ports &&
  one.children.join() === other.children.join();

/** A robot may be running another tree than the one that is being edited. */
const isThisTreeShown = computed(() => {
  const [nodes, shown] = [compiled.value?.map.nodes, shownNodes.value];
  return nodes?.length === shown?.length && !!nodes?.every((node, id) => isSame(node, shown![id]));
});

/** Those of the compiled nodes, in the frame on show. */
export const statuses = computed(() =>
  isThisTreeShown.value ? onShow.value?.frame.statuses : undefined,
);
