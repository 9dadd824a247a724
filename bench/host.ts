import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { compileFile } from "../src/compiler/compile.js";
import { emit } from "../src/compiler/emit.js";
import { disk } from "../src/node/disk.js";
import { packagePath } from "../src/node/package-path.js";
import { desk, noisy } from "../src/testing.js";
import { guards, guardTree } from "./guards.js";
import { atMost, ensure, median, noted, type Measure } from "./measure.js";
import { build } from "./robots.js";

const RUNS = 21;

function millisecondsOf(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Turn about, so that a busy moment on the machine falls on both alike. */
function medianTimes(first: () => void, second: () => void): [number, number] {
  const pairs = Array.from({ length: RUNS }, () => [millisecondsOf(first), millisecondsOf(second)]);
  return [median(pairs.map(([ms]) => ms)), median(pairs.map(([, ms]) => ms))];
}

export async function* checkTime(): AsyncGenerator<Measure> {
  const cwd = mkdtempSync(join(tmpdir(), "espalier-bench-"));
  // Extra certificates slow the start of every Node process, which would flatter the ratio.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const node = (...args: string[]): void =>
    ensure(
      spawnSync(process.execPath, args, { cwd, env }).status === 0,
      `${args.join(" ")} to succeed`,
    );
  const cli = packagePath("dist", "command", "main.cjs");
  try {
    node(cli, "init", ".");
    const [bare, check] = medianTimes(
      () => node("-e", "0"),
      () => node(cli, "check", "trees/main.btc"),
    );
    yield noted("node -e 0 (ms)", bare);
    yield atMost("espalier check in a new project (times node -e 0)", check / bare, 4);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export async function* deskTimes(): AsyncGenerator<Measure> {
  const extension = { bearingTo: () => 0, isAt: () => false };
  const robots = {
    avoider: () => desk(packagePath("trees", "avoider", "main.btc")),
    patrol: async () =>
      (await desk(packagePath("trees", "patrol", "main.btc"), { extension })).set({ battery: 80 }),
  };
  for (const [name, make] of Object.entries(robots)) {
    const times: number[] = [];
    for (let seed = 1; seed <= 3; seed++) {
      const robot = (await make()).set({ front: noisy(500, { spread: 400, seed }) });
      times.push(millisecondsOf(() => robot.run({ ms: 600_000 })));
    }
    yield noted(`Ten minutes of the ${name} at the desk (s)`, median(times) / 1000);
  }
}

/** All that the work allocates, whether or not it was collected on the way. */
function bytesAllocatedBy(work: () => void): number {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  const kept = getHeapStatistics().used_heap_size - before;
  return profiler
    .stop()
    .statistics.map(
      (gc) => gc.beforeGC.heapStatistics.usedHeapSize - gc.afterGC.heapStatistics.usedHeapSize,
    )
    .reduce((sum, freed) => sum + freed, kept);
}

export async function* compileGrowth(): AsyncGenerator<Measure> {
  const { shape } = (await build()).project;
  const [small, large] = [400, 4000].map((nodes) => {
    const text = guardTree(guards(nodes), "Sequence");
    return (): void => {
      const compiled = compileFile(disk, "guards.btc", shape, { text });
      emit(compiled, "thumb");
      emit(compiled, "js");
    };
  });
  // Ten small trees make one sample, or the median would leave out their garbage collection.
  const [tenSmallMs, largeMs] = medianTimes(() => Array.from({ length: 10 }, small), large);
  const smallMs = tenSmallMs / 10;
  yield noted("Compile 4,000 nodes for both emitters (ms)", largeMs);
  yield atMost("Compile time, 400 to 4,000 nodes (times)", largeMs / smallMs, 12);
  yield atMost(
    "Compile memory, 400 to 4,000 nodes (times)",
    bytesAllocatedBy(large) / bytesAllocatedBy(small),
    12,
  );
}
