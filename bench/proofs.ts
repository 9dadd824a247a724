import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compileFile } from "../src/compiler/compile.js";
import { disk } from "../src/node/disk.js";
import { packagePath } from "../src/node/package-path.js";
import { loadProject } from "../src/node/project.js";
import { tickCycles } from "./cycles.js";
import { atMost, ensure, median, type Measure } from "./measure.js";
import { build, running } from "./robots.js";

const PATROL = packagePath("trees/patrol/espalier.config.ts");
const CRASH = "never crash: front < 100 && motors.left + motors.right > 0";
const FORWARD = "Drive (left <- 60, right <- 60)";

/** Has the process say, as it ends, the most memory that it has held. */
const TELL_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Runs the built command, whole, and checks every verdict. */
function timeProof(
  file: string,
  wanted: string,
  ...options: string[]
): { seconds: number; megabytes: number } {
  const command = [
    "--import",
    TELL_MEMORY,
    packagePath("dist/command/main.cjs"),
    "prove",
    file,
    "--json",
    ...options,
  ];
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
  const seconds = (performance.now() - start) / 1000;
  const proofs = JSON.parse(stdout || "[]") as { result: string }[];
  ensure(
    proofs.length > 0 && proofs.every(({ result }) => result === wanted),
    `${file} to be ${wanted}: ${stdout}${stderr}`,
  );
  return { seconds, megabytes: Number(/(\d+)\s*$/.exec(stderr)![1]) / 1024 };
}

function timeText(text: string, wanted: string): ReturnType<typeof timeProof> {
  const folder = mkdtempSync(join(tmpdir(), "espalier-bench-"));
  try {
    writeFileSync(join(folder, "main.btc"), text);
    return timeProof(join(folder, "main.btc"), wanted, "--config", PATROL, "--output", folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Manoeuvres of ten nodes, each of which may interrupt those below it, and lights the lamp while it runs. */
function manoeuvres(nodes: number): string {
  const branch = (_: unknown, place: number): string => `manoeuvre: Sequence {
    ${place === 0 ? "front < 100" : `front < ${100 + 15 * place} && battery > ${place % 50}`}
    Finally {
        Sequence {
            lamp = true
            Drive (left <- -40, right <- -40, ms <- ${100 + place})
            ForceSuccess { Timeout (ms <- 2s) { Drive (left <- ${place ? 30 : -30}, right <- 30) } }
        }
        lamp = false
    }
}`;
  const branches = Array.from({ length: Math.ceil((nodes - 2) / 10) }, branch);
  return `tree main = ReactiveFallback {\n${branches.join("\n")}\n${FORWARD}\n}\n`;
}

const LARGE_RULES = {
  "about readings": CRASH,
  "that needs an invariant": "never dazzling: lamp && !running(manoeuvre)",
};

const CODE = [731, 1204, 88, 1999, 405, 1650, 222, 973, 1311, 560];

const DEEP_FAULTS = {
  "after ten minutes of waiting": `Sequence { Wait (ms <- 10min) ${FORWARD} }`,
  "after 600 waits of a second": `Sequence { Repeat (n <- 600) { Wait (ms <- 1s) } ${FORWARD} }`,
  "after ten readings in order": `Sequence {
    ${CODE.map((mm) => `WaitUntil { front == ${mm} }`).join("\n")}
    ${FORWARD}
  }`,
  "after ten readings in order, each just as a wait ends": `Sequence {
    ${CODE.map((mm) => `Wait (ms <- 3s)\nfront == ${mm}`).join("\n")}
    ${FORWARD}
  }`,
};

export async function* proofTimes(): AsyncGenerator<Measure> {
  for (const example of readdirSync(packagePath("trees")).filter((name) => name !== "rooms")) {
    const { seconds } = timeProof(packagePath("trees", example, "main.btc"), "proved");
    yield atMost(`Prove the rules of ${example} (s)`, seconds, 5);
  }
  for (const [name, tree] of Object.entries(DEEP_FAULTS)) {
    yield atMost(
      `Find a fault ${name} (s)`,
      timeText(`${CRASH}\ntree main = ${tree}`, "broken").seconds,
      30,
    );
  }
}

export async function* largeProofs(): AsyncGenerator<Measure> {
  const { shape } = await loadProject({ config: PATROL });
  for (const [nodes, mostSeconds] of [
    [200, 10],
    [1000, 120],
  ]) {
    const text = manoeuvres(nodes);
    ensure(
      compileFile(disk, "main.btc", shape, { text }).map.nodes.length >= nodes,
      `${nodes} nodes`,
    );
    for (const [name, rule] of Object.entries(LARGE_RULES)) {
      const { seconds, megabytes } = timeText(`${rule}\n${text}`, "proved");
      yield atMost(`Prove a rule ${name}, ${nodes} nodes (s)`, seconds, mostSeconds);
      if (nodes === 1000)
        yield atMost(`Prove a rule ${name}, ${nodes} nodes (MB)`, megabytes, 2048);
    }
  }
}

export async function* ruleCosts(): AsyncGenerator<Measure> {
  const built = await build();
  const tickWith = async (rule: string): Promise<number> =>
    median(await tickCycles(await running(built, `${rule}\ntree main = cruise: ${FORWARD}`)));
  const without = await tickWith("");
  const rules = {
    "`never`, with every part looked at":
      "never crash: front > 100 && motors.left + motors.right > 150",
    "`always` with `running`": "always honest: (motors.left > 0) == running(cruise)",
    "`whenever`, while it waits": "whenever near: front > 100 then motors.left <= 0 within 10min",
  };
  for (const [name, rule] of Object.entries(rules)) {
    yield atMost(`A rule as Thumb, ${name} (added cycles)`, (await tickWith(rule)) - without, 100);
  }
}
