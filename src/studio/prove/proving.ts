import { computed, effect, signal } from "@preact/signals";
import type { RecordedProof } from "../../desk/proof/prove.js";
import { replayOn } from "../../desk/recording/replay.js";
import type { Scene } from "../../desk/scene.js";
import type { Leaf } from "../../runtime/leaf.js";
import { Player } from "../../views/page/player.js";
import { readable } from "../state/files.js";
import { project } from "../state/robot.js";
import { built, compileNow, treeError, treeFile, type Built } from "../state/tree.js";
import { work } from "../state/work.js";
import { pathOf, workspaceOf, type Texts } from "../state/workspace.js";
import type { LeafOutline, ProofNews, ProofOrder } from "../workers/prover.js";

export interface Attempt {
  /** What it is about, which may since have been edited. */
  readonly of: Built;
  readonly texts: Texts;
  readonly tree: string;
  readonly stage: "loading" | "proving" | "over";
  /** In the order of the rules, as far as it has got. */
  readonly proofs: readonly RecordedProof[];
  readonly problem?: string;
}

export const latest = signal<Attempt | undefined>(undefined);

/** A run that breaks a rule, while it is on show. */
export const playback = signal<{ proof: RecordedProof; scene: Scene; player: Player } | undefined>(
  undefined,
);

/** From the very keystroke: a verdict must never stand beside a text that it is not about. */
export const isOutdated = computed(() => {
  const { of } = latest.value ?? {};
  if (!of) return false;
  const isEdited = [...of.compiled.sources].some(
    ([file, text]) => readable.value.get(pathOf(file)) !== text,
  );
  return isEdited || of.project !== project.value;
});

let worker: Worker | undefined;

function outlineOf(leaf: Leaf): LeafOutline {
  const { inputs, outputs, drives, test, tick, start, end } = leaf;
  return {
    inputs,
    outputs,
    drives,
    test: test && true,
    tick: tick && true,
    start: start && true,
    end: end && true,
  };
}

export function startProving(): void {
  compileNow();
  const of = built.peek();
  if (
    !of ||
    treeError.peek() ||
    of.project !== project.peek() ||
    of.compiled.map.rules.length === 0
  )
    return;
  stopProving();
  const [texts, tree] = [readable.peek(), treeFile.peek()];
  latest.value = { of, texts, tree, stage: "loading", proofs: [] };
  playback.value = undefined;

  const { leaves, ...shape } = of.project.shape;
  const outlines = new Map([...leaves].map(([name, leaf]) => [name, outlineOf(leaf)]));
  worker = new Worker("prover.js");
  worker.onerror = ({ message }) =>
    stopProving(
      message ? `The prover failed: ${message}` : "The prover did not load. Are you online?",
    );
  worker.onmessage = ({ data }: MessageEvent<ProofNews>) => {
    if ("problem" in data) return stopProving(data.problem);
    const proofs = latest.peek()!.proofs.concat("proof" in data ? data.proof : []);
    latest.value = { ...latest.peek()!, stage: "proving", proofs };
    if (proofs.length === of.compiled.map.rules.length) stopProving();
  };
  worker.postMessage({ texts, tree, shape, leaves: outlines } satisfies ProofOrder);
}

/** Z3's memory goes with its worker. */
export function stopProving(problem?: string): void {
  if (!worker) return;
  worker.onmessage = worker.onerror = null;
  worker.terminate();
  worker = undefined;
  latest.value = { ...latest.peek()!, stage: "over", problem };
}

export function play(proof: RecordedProof): void {
  const { of, texts, tree } = latest.peek()!;
  const asItWas = { ...of.project, files: workspaceOf(() => texts) };
  const { frames, ...scene } = replayOn(asItWas, proof.rule, proof.recording!, tree).run;
  const player = new Player(false);
  // No robot made this run, so there are no real motors to compare with.
  player.add(frames.map((frame) => ({ ...frame, recordedMotors: undefined })));
  // Most such runs are a few ticks long.
  if (player.lastMs - player.firstMs < 1000) player.speed = 0.1;
  player.togglePlaying();
  playback.value = { proof, scene, player };
}

effect(() => {
  void work.value;
  stopProving();
  latest.value = playback.value = undefined;
});
