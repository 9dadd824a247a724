import { Ring } from "../../runtime/black-box/layout.js";
import type { BuiltTree } from "../built-tree.js";
import { cpuShare } from "../cpu-share.js";
import type { Firmware } from "../firmware.js";
import { buildDemands, exceeded, poolDemands, refuseExcess, VARIABLE_DEMAND } from "../fit.js";
import type { Project } from "../project.js";
import { WORRYING_MS } from "../slow-tick.js";
import { logBytesOf } from "./plan.js";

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
  const isOptional = firmware.logBytes > 0 && project.config.pools.log === undefined;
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
  const [without, logged] = [0, firmware.logBytes].map(
    (logBytes) => cpuShare(project, { ...firmware, logBytes }, tree).busiest,
  );
  // A tick that is very long already must not be brought nearer to the watchdog.
  return logged > 1 && (without <= 1 || logged * project.config.tickMs > WORRYING_MS);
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
    return `none, as ${cause}. \`monitor\` and \`log\` need one`;
  }
  const least = leastLogBytes(tree);
  return least > logBytes
    ? `${logBytes} bytes, too few to log this tree. Raise \`pools.log\` to ${least} or more`
    : `${logBytes} bytes`;
}
