import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Emitter } from "../src/compiler/emit.js";
import { buildFirmware } from "../src/node/build/firmware.js";
import { packagePath } from "../src/node/package-path.js";
import { loadProject } from "../src/node/project.js";
import { withConfig } from "../test/support/rig.js";
import { BASELINES } from "./baselines/guard-trees.js";
import { AVOIDER_BY_HAND, ensureSameDecisions, MIXED_BY_HAND } from "./baselines/real-trees.js";
import { baselineStep, stepCycles, tickCycles } from "./cycles.js";
import { CLEAR_MM, guards, guardTree, speedAt, type Guards } from "./guards.js";
import { atLeast, atMost, ensure, median, noted, type Measure } from "./measure.js";
import { build, ROBOT_FOLDER, running, type BenchRobot, type Build } from "./robots.js";

const LARGE_POOLS = { nodes: 512, code: 24_000 };

async function guardRobot(built: Build, workload: Guards, sequence?: string): Promise<BenchRobot> {
  const robot = await running(built, guardTree(workload, sequence));
  // A remembering sequence never lets go of its drive, so its guards must stay false.
  for (const mm of sequence ? [CLEAR_MM] : [48, CLEAR_MM]) {
    robot.sonars[0].mm = mm;
    robot.board.run(300);
    ensure(robot.rig.wheels[0] === speedAt(workload, mm), `the tree to decide rightly at ${mm} mm`);
  }
  return robot;
}

export async function* guardSpeeds(): AsyncGenerator<Measure> {
  for (const nodes of [17, 77, 770]) {
    const workload = guards(nodes);
    const pools = nodes > 77 ? { pools: LARGE_POOLS } : {};
    const baselines = new Map<string, number>();
    for (const [name, make] of Object.entries(BASELINES)) {
      const result = await baselineStep(make(workload), workload);
      ensure(result !== undefined || nodes > 77, `${name} to load at ${nodes} nodes`);
      if (!result) continue;
      baselines.set(name, result.cycles);
      yield noted(`Step of ${name}, ${nodes} nodes (cycles)`, result.cycles);
      if (nodes === 77) yield noted(`Variables in use, ${name}, 77 nodes`, result.variables);
    }

    const [thumbBuild, jsBuild] = [await build(pools), await build({ ...pools, emitter: "js" })];
    const thumb = await guardRobot(thumbBuild, workload);
    const tick = Math.max(...(await tickCycles(thumb)));
    const step = await stepCycles(thumb);
    const js = await stepCycles(await guardRobot(jsBuild, workload));
    yield noted(`Tree step, JavaScript, ${nodes} nodes (cycles)`, js);
    if (nodes !== 77) {
      yield noted(`Tree step, Thumb, ${nodes} nodes (cycles)`, step);
      yield noted(`Whole tick, Thumb, ${nodes} nodes (cycles)`, tick);
      continue;
    }
    const plain = baselines.get("plain if/else")!;
    yield atMost("Tree step, Thumb, 77 nodes (cycles)", step, 10_000);
    yield atLeast(
      "Tree step, Thumb, 77 nodes (times faster than the object tree)",
      baselines.get("object tree")! / step,
      200,
    );
    yield atMost("Whole tick, Thumb, 77 nodes (cycles)", tick, 21_000);
    const brisk = await tickCycles(await guardRobot(await build({ tickMs: 10 }), workload));
    yield noted("Whole tick, Thumb, 77 nodes, 10 ms ticks (cycles)", Math.max(...brisk));
    yield atLeast(
      "Whole tick, Thumb, 77 nodes (times faster than plain if/else)",
      plain / tick,
      2.5,
    );
    yield atMost("Tree step, JavaScript, 77 nodes (times plain if/else)", js / plain, 2);
    const remembering = await stepCycles(await guardRobot(jsBuild, workload, "Sequence"));
    yield noted(
      "Tree step, JavaScript, 77 nodes, guards in a plain Sequence (times plain if/else)",
      remembering / plain,
    );
  }
}

export async function* leafCosts(): AsyncGenerator<Measure> {
  const built = await build({ withLeaves: true });
  const tickWith = async (leaf: string): Promise<number> => {
    const tree = `tree main = ReactiveSequence { ${leaf}\n Drive (left <- 50, right <- 50) }`;
    return median(await tickCycles(await running(built, tree)));
  };
  const without = await tickWith("");
  const added = async (leaf: string): Promise<number> => (await tickWith(leaf)) - without;
  yield atMost("Leaf call, action with no ports (added cycles)", await added("Nothing"), 12_000);
  yield atMost("Leaf call, condition with no ports (added cycles)", await added("Yes"), 12_000);
  const withPorts = await added("Add (a <- front, b <- now, sum -> total)");
  yield atMost("Leaf call, two ports in and one out (added cycles)", withPorts, 35_000);
}

export const MIXED_TREE = readFileSync(join(ROBOT_FOLDER, "mixed.btc"), "utf8");

async function avoiderBuild(emitter: Emitter): Promise<Build> {
  const avoider = await loadProject({ from: packagePath("trees", "avoider") });
  const { pools } = (await build({ emitter })).project.config;
  const project = withConfig(avoider, { emitter, pools });
  return { project, firmware: await buildFirmware(project) };
}

interface RealTree {
  readonly title: string;
  readonly tree: string;
  readonly buildFor: (emitter: Emitter) => Promise<Build>;
  readonly byHand: string;
  readonly limits: Partial<Record<Emitter, number>>;
}

export async function* realTrees(): AsyncGenerator<Measure> {
  const avoider = readFileSync(packagePath("trees", "avoider", "main.btc"), "utf8");
  const mixedBuild = (emitter: Emitter): Promise<Build> => build({ withLeaves: true, emitter });
  const trees: RealTree[] = [
    {
      title: "obstacle avoider",
      tree: avoider,
      buildFor: avoiderBuild,
      byHand: AVOIDER_BY_HAND,
      limits: { js: 400_000 },
    },
    {
      title: "mixed tree",
      tree: MIXED_TREE,
      buildFor: mixedBuild,
      byHand: MIXED_BY_HAND,
      limits: { thumb: 110_000 },
    },
  ];
  for (const { title, tree, buildFor, byHand, limits } of trees) {
    for (const [emitter, name] of [
      ["thumb", "Thumb"],
      ["js", "JavaScript"],
    ] as const) {
      const robot = await running(await buildFor(emitter), tree);
      const row = `Whole tick, ${name}, ${title} (median cycles)`;
      const [cycles, limit] = [median(await tickCycles(robot)), limits[emitter]];
      yield limit ? atMost(row, cycles, limit) : noted(row, cycles);
      if (emitter === "js") ensureSameDecisions(byHand, robot.rig.tree(tree).compiled);
    }
    yield noted(`Step of plain if/else, ${title} (cycles)`, (await baselineStep(byHand))!.cycles);
  }
}
