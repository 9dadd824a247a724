import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { CompiledTree } from "../../compiler/compile.js";
import { decimalOfWord } from "../../compiler/decimal.js";
import type { MappedVariable } from "../../compiler/tree-map.js";
import type { Frame, Scene } from "../../desk/scene.js";
import type { Params } from "../../desk/simulation/report.js";
import { Simulation } from "../../desk/simulation/simulation.js";
import { simulatedScene, type Trial } from "../../desk/simulation/trial.js";
import { nodeTitle } from "../../views/marks.js";
import { LIVE_FRAMES } from "../../views/pack.js";
import { connection } from "../connect/connection.js";
import { breakpoints } from "../state/breakpoints.js";
import { restartLoopClock } from "../state/loop-guard.js";
import { attempt } from "../state/outcome.js";
import { hasOwnCode } from "../state/own-code.js";
import { built, treeFile } from "../state/tree.js";
import { work } from "../state/work.js";
import { room } from "./rooms.js";
import { SimulationPlayer } from "./simulation-player.js";

/** As `espalier sim` has it, so that both make the same run. */
const SEED = 1;
/** Every frame holds every node's status, so a large tree gets a shorter run. */
const MOST_STATUSES = 6_000_000;

export interface Param extends MappedVariable {
  /** As the tree has it. */
  readonly written: Params[string];
}

export interface Run {
  readonly scene: Scene;
  readonly player: SimulationPlayer;
  readonly compiled: CompiledTree;
  readonly params: readonly Param[];
}

/** The run of the last good tree in the last good room. */
export const run = signal<Run | undefined>(undefined);

export const runError = signal<Error | undefined>(undefined);

/** The params that have been moved. They outlast an edit, unless that changes the param itself. */
export const tuned = signal<Params>({});

/** Why the run paused, and at which frame. */
export const pause = signal<{ readonly frame: Frame; readonly text: string } | undefined>(
  undefined,
);

/** The project's code runs on the page's one thread, where it could keep a stop waiting. */
export const yieldsToRobot = computed(() => {
  const tree = built.value;
  if (!tree || !connection.isConnected || !work.value?.isFolder) return false;
  return attempt(() => hasOwnCode(tree.project)).value ?? true;
});

function pausesAt({ map }: CompiledTree, frame: Frame, before?: Frame): boolean {
  const node = [...breakpoints.peek()].find((id) => {
    const status = frame.statuses[id];
    return status && status !== "idle" && status !== before?.statuses[id];
  });
  if (node === undefined) return false;
  pause.value = {
    frame,
    text: `Paused at \`${nodeTitle(map.nodes[node])}\`: ${frame.statuses[node]}`,
  };
  return true;
}

function paramsOf({ map, manifest }: CompiledTree): Param[] {
  return map.variables.flatMap((variable) => {
    const { name, role, type } = variable;
    if (role !== "param" || type === "ref") return [];
    const [, word] = manifest.params[name];
    const written = {
      int: word,
      bool: word !== 0,
      decimal: decimalOfWord(word),
      symbol: map.texts[word],
    };
    return { ...variable, written: written[type] };
  });
}

export function restart(): void {
  const [tree, place] = [built.peek(), room.peek().value];
  if (!tree || !place) return;
  const { compiled } = tree;
  const before = run.peek();
  const params = paramsOf(compiled);
  const isAsBefore = (name: string): boolean => {
    const [now, was] = [params, before?.params].map((all) =>
      all?.find((param) => param.name === name),
    );
    return !!now && JSON.stringify({ ...now, slot: 0 }) === JSON.stringify({ ...was, slot: 0 });
  };
  const values = Object.fromEntries(
    Object.entries(tuned.peek()).filter(
      ([name, value]) =>
        isAsBefore(name) && (typeof value !== "string" || compiled.map.texts.includes(value)),
    ),
  );
  const mostTicks = Math.min(LIVE_FRAMES, Math.ceil(MOST_STATUSES / compiled.map.nodes.length));
  const trial: Trial = {
    ...tree,
    title: treeFile.peek(),
    room: place,
    ms: mostTicks * compiled.shape.tickMs,
    startsAtRandom: false,
    seeds: [SEED],
    finishesWithin(_, ticks) {
      restartLoopClock();
      ticks();
      return true;
    },
  };
  const { value, error } = attempt((): Run => {
    const player = new SimulationPlayer(() => new Simulation(trial, SEED, values), {
      pausesAt: (frame, last) => pausesAt(compiled, frame, last),
      failed: (failure) => (runError.value = failure),
    });
    player.speed = before?.player.speed ?? 1;
    return { player, compiled, params, scene: simulatedScene(trial, player.simulation) };
  });
  if (before) before.player.playing = false;
  batch(() => {
    runError.value = error;
    run.value = value ?? before;
    if (value) tuned.value = values;
  });
}

export function tune({ name, written }: Param, value: Params[string]): void {
  const others = Object.fromEntries(
    Object.entries(tuned.peek()).filter(([other]) => other !== name),
  );
  tuned.value = value === written ? others : { ...others, [name]: value };
  const { error } = attempt(() => run.peek()!.player.set(name, value));
  if (error) runError.value = error;
}

function forget(): void {
  const player = run.peek()?.player;
  if (player) player.playing = false;
  run.value = undefined;
  runError.value = undefined;
  tuned.value = {};
}

effect(() => {
  void work.value;
  forget();
});

effect(() => {
  if (yieldsToRobot.value) forget();
  else if (built.value?.work === work.value && room.value.value) untracked(restart);
});
