import { batch, computed, signal } from "@preact/signals";
import type { Span } from "../../base/span.js";
import type { Frame, Scene } from "../../desk/scene.js";
import { texts } from "./files.js";
import { treeFile } from "./tree.js";
import { pathOf } from "./workspace.js";

export type Pane = "text" | "diagram" | "simulate" | "robot" | "prove" | "connect";

/** The most recently chosen first. Each column shows the first of its own. */
const recentPanes = signal<readonly Pane[]>([
  "simulate",
  "text",
  "diagram",
  "robot",
  "prove",
  "connect",
]);

export function showPane(pane: Pane): void {
  recentPanes.value = [pane, ...recentPanes.peek().filter((each) => each !== pane)];
}

const NARROW = matchMedia("(max-width: 759px)");
const WIDE = matchMedia("(min-width: 1180px)");

function columnsThatFit(): Pane[][] {
  const side: Pane[] = ["simulate", "robot", "prove", "connect"];
  if (NARROW.matches) return [["text", "diagram", ...side]];
  return WIDE.matches ? [["text"], ["diagram"], side] : [["text", "diagram"], side];
}

export const columns = signal(columnsThatFit());
for (const query of [NARROW, WIDE]) query.onchange = () => (columns.value = columnsThatFit());

export const panesInSight = computed(() =>
  columns.value.map((column) => recentPanes.value.find((pane) => column.includes(pane))!),
);

const chosenFile = signal("");

/** The file in the editors. */
export const openFile = computed(() =>
  texts.value.has(chosenFile.value) ? chosenFile.value : treeFile.value,
);

export function showFile(file: string): void {
  chosenFile.value = pathOf(file);
}

/** The place that the text editor was last asked to go to. It is a new object each time. */
export const revealed = signal<Span | undefined>(undefined);

export function reveal(span: Span): void {
  batch(() => {
    showFile(span.file);
    showPane("text");
    revealed.value = { ...span };
  });
}

export interface Shown {
  readonly scene: Scene;
  readonly frame: Frame;
}

/** Where each pane that plays a run has got to. */
export const framesByPane = signal<Partial<Record<Pane, Shown>>>({});

/** The frame on show: that of the pane that was chosen last, among those that have a run. */
export const onShow = computed(() =>
  recentPanes.value.map((pane) => framesByPane.value[pane]).find(Boolean),
);
