import { computed } from "@preact/signals";
import type { MappedNode } from "../../compiler/tree-map.js";
import { pathOf } from "../state/files.js";
import { compiled } from "../state/tree.js";
import { onShow, openFile } from "../state/view.js";
import { openSource } from "./checking.js";

/** The compiled nodes, for as long as their places are those of the open file's text. */
export const placedNodes = computed(() => {
  const sources = [...(compiled.value?.sources ?? [])];
  const isCurrent = sources.some(
    ([file, text]) => pathOf(file) === openFile.value && text === openSource.value,
  );
  return isCurrent ? compiled.value!.map.nodes : undefined;
});

const shownNodes = computed(() => onShow.value?.scene.nodes);

const isSame = (one: MappedNode, other: MappedNode): boolean =>
  one.name === other.name &&
  one.ports === other.ports &&
  one.children.join() === other.children.join();

/** A robot may be running another tree than the one that is being edited. */
const isThisTreeShown = computed(() => {
  const [placed, shown] = [placedNodes.value, shownNodes.value];
  return (
    placed?.length === shown?.length && !!placed?.every((node, id) => isSame(node, shown![id]))
  );
});

/** Those of `placedNodes`, in the frame on show. */
export const statuses = computed(() =>
  isThisTreeShown.value ? onShow.value?.frame.statuses : undefined,
);
