/**
 * A project's code runs in a process of its own, and only data comes back. So whatever it prints,
 * throws or leaves running cannot reach the server or the protocol's stream.
 */

import { fork } from "node:child_process";
import { dirname } from "node:path";
import type { RobotShape } from "../compiler/shape.js";
import { projectIn, type Body } from "../desk/project-code.js";
import { disk } from "../node/disk.js";
import { packagePath } from "../node/package-path.js";
import { moduleLoader } from "../node/user-modules.js";
import { limitsOf, type Limits } from "../robot/too-large.js";
import type { Leaf } from "../runtime/leaf.js";

export interface Robot {
  readonly shape: RobotShape;
  readonly limits?: Limits;
  readonly leavesFile?: string;
  readonly mainTree?: string;
}

export interface Loaded {
  readonly robot?: Robot;
  readonly problem?: string;
  /** The modules that were run. */
  readonly modules: readonly string[];
}

const LONGEST_LOAD_MS = 20_000;

/** The checker asks only which of these a leaf has. */
const METHODS = ["setup", "start", "tick", "test", "end"] as const;

function withMethods(robot: Robot, method: unknown): Robot {
  const copy = (leaf: Leaf): Leaf => {
    const { inputs, outputs, drives } = leaf;
    const methods = METHODS.filter((name) => leaf[name]).map((name) => [name, method]);
    return { inputs, outputs, drives, ...Object.fromEntries(methods) };
  };
  const leaves = new Map(Array.from(robot.shape.leaves, ([name, leaf]) => [name, copy(leaf)]));
  return { ...robot, shape: { ...robot.shape, leaves } };
}

/** What that process does. */
export function reportRobot(configFile: string): void {
  const bodies = new Map<string, Body>();
  let outcome: Omit<Loaded, "modules">;
  try {
    const project = projectIn(disk, configFile, moduleLoader(dirname(configFile), bodies));
    const { shape, config } = project;
    const robot = {
      shape,
      limits: limitsOf(project),
      leavesFile: config.leaves,
      mainTree: config.tree,
    };
    outcome = { robot: withMethods(robot, true) };
  } catch (error) {
    outcome = { problem: error instanceof Error ? error.message : String(error) };
  }
  process.send?.({ ...outcome, modules: [...bodies.keys()] } satisfies Loaded);
}

/** It never fails. `signal` ends it early. */
export function loadRobot(configFile: string, signal: AbortSignal): Promise<Loaded> {
  const child = fork(
    packagePath("dist", "command", "main.cjs"),
    ["lsp", "--robot-of", configFile],
    {
      cwd: dirname(configFile),
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
      timeout: LONGEST_LOAD_MS,
      killSignal: "SIGKILL",
      signal,
    },
  );
  return new Promise((resolve) => {
    const fail = (problem: string): void => resolve({ problem, modules: [] });
    child.once("message", ({ robot, problem, modules = [] }: Loaded) => {
      resolve({ robot: robot && withMethods(robot, () => undefined), problem, modules });
      child.kill("SIGKILL");
    });
    child.on("error", ({ message }) => fail(message));
    child.once("close", (code) =>
      fail(
        code === null
          ? `Its code was still running after ${LONGEST_LOAD_MS / 1000} seconds.`
          : `Its code ended the process, with the status ${code}.`,
      ),
    );
  });
}
