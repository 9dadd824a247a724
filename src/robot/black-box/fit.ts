import type { Drivers } from "../../runtime/abi.js";
import { Ring } from "../../runtime/black-box/layout.js";
import type { BuiltTree } from "../built-tree.js";
import { cpuShare } from "../cpu-share.js";
import type { Firmware } from "../firmware.js";
import { buildDemands, exceeded, poolDemands, refuseExcess, VARIABLE_DEMAND } from "../fit.js";
import { fallbackOf } from "../machine-code/describe.js";
import type { Project } from "../project.js";
import { WORRYING_MS } from "../slow-tick.js";
import { isBoxOptional, logBytesOf } from "./plan.js";

/** The share of memory that a box which nobody asked for must leave to the leaves' own data. */
const LEFT_FREE = 0.1;

/**
 * The firmware for a project, unless it cannot fit the board together with this tree. A black box
 * that the config does not ask for is left out, if the tree needs its room or its time.
 */
export async function fittedFirmware(
  project: Project,
  tree: BuiltTree,
  build: (project: Project) => Promise<Firmware>,
): Promise<Firmware> {
  let firmware = await build(project);
  const isOptional = firmware.logBytes > 0 && isBoxOptional(project);
  if (isOptional && (takesRoom(project, firmware, tree) || takesTime(project, firmware, tree))) {
    firmware = await build({ ...project, omitsLog: true });
  }
  refuseExcess(buildDemands(project, firmware, tree), tree.file);
  return firmware;
}

function takesRoom(project: Project, firmware: Firmware, tree: BuiltTree): boolean {
  const demands = buildDemands(project, firmware, tree).map((demand) =>
    demand.what === VARIABLE_DEMAND
      ? { ...demand, available: (1 - LEFT_FREE) * demand.available }
      : demand,
  );
  return exceeded(demands).length > exceeded(poolDemands(tree, project.config.pools)).length;
}

/** Only in JavaScript does logging take enough to matter. */
function takesTime(project: Project, firmware: Firmware, tree: BuiltTree): boolean {
  if (firmware.machineCodeBytes) return false;
  const [without, logged] = [0, firmware.logBytes].map((logBytes) =>
    cpuShare(project, { ...firmware, logBytes }, tree),
  );
  // A tree may seldom take its busiest way, and keep up well enough though that overruns.
  const ways = ["quiet", "withoutLeaves", "busiest"] as const;
  return (
    ways.some((way) => logged[way] > 1 && without[way] <= 1) ||
    // A tick that is very long already must not be brought nearer to the watchdog.
    (logged.busiest > 1 && logged.busiest * project.config.tickMs > WORRYING_MS)
  );
}

export const LOGS_ONLY_WHEN_WATCHED =
  "With drivers in JavaScript, logging delays ticks and a stop, so the black box logs nothing until the robot has been watched. Set `pools.log` to have it log always.";

/** What `flash` says of a board that is not using its firmware's machine code. */
export function fallbackWarnings(
  project: Project,
  firmware: Firmware,
  tree: BuiltTree,
  drivers: Drivers | undefined,
): string[] {
  const fallback = fallbackOf(drivers);
  if (!fallback) return [];
  const warnings = [`The drivers are in ${fallback}.`];
  if (firmware.logBytes === 0) return warnings;
  if (isBoxOptional(project)) warnings.push(LOGS_ONLY_WHEN_WATCHED);
  else if (takesTime(project, { ...firmware, machineCodeBytes: 0 }, tree)) {
    warnings.push(
      "With those drivers the black box may make ticks late. If `espalier status` counts many, set `pools.log` to 0.",
    );
  }
  return warnings;
}

/** The least `pools.log` with which a tree is logged. */
export function leastLogBytes({ image }: Pick<BuiltTree, "image">): number {
  return 4 * Math.ceil((Ring.LeastPerWord * image.emitted.manifest.words) / 2);
}

/** What `build` says of the black box. */
export function describeBox(project: Project, { logBytes }: Firmware, tree: BuiltTree): string {
  if (logBytes === 0) {
    const cause =
      logBytesOf(project) === 0 ? "`pools.log` is 0" : "the tree needs its room or time";
    return `none, as ${cause}. \`log\` needs one`;
  }
  const least = leastLogBytes(tree);
  return least > logBytes
    ? `${logBytes} bytes, too few to log this tree. Raise \`pools.log\` to ${least} or more`
    : `${logBytes} bytes`;
}
