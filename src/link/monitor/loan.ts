import { UserError } from "../../base/errors.js";
import { leastLogBytes } from "../../robot/black-box/fit.js";
import { logPlan } from "../../robot/black-box/plan.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import { refuseExcess } from "../../robot/fit.js";
import type { Project } from "../../robot/project.js";
import { RunMode } from "../../runtime/protocol.js";
import type { BoardClient } from "../client.js";
import { call, code } from "../scripts/call.js";
import { lendRing, logIntoLoan, takeRingBack } from "../scripts/minified.js";

const LEAST_RING_BYTES = 512;
/** Espruino's variables that a loan takes at its peak, apart from its ring, as measured on the Pico and rounded up. */
const VARIABLES = { code: 1200, perLeafUse: 25 };

export function noLongerHolds({ file }: BuiltTree): UserError {
  return new UserError(`The board no longer holds ${file}. Start the monitor again.`);
}

/** Has a board whose firmware cannot log this tree keep a ring in RAM, for as long as it is watched. */
export async function lend(client: BoardClient, project: Project, tree: BuiltTree): Promise<void> {
  const { words, uses } = tree.image.emitted.manifest;
  const plan = logPlan(project, Math.max(LEAST_RING_BYTES, leastLogBytes(tree)))!;
  await client.run(call(takeRingBack));
  const variables = VARIABLES.code + VARIABLES.perLeafUse * uses.length;
  const demand = {
    what: "bytes of free memory",
    needed: plan.memoryBytes + variables * project.board.variableBytes,
    available: (await client.info()).freeMemoryBytes,
    cure: "Make the tree smaller, or lower `pools` in the config",
  };
  refuseExcess([demand], "The monitor");

  const { image } = await client.status();
  if (image !== tree.image.id) throw noLongerHolds(tree);
  const [pool, machine, robot, door] = ["pool", "machine", "robot", "global.$L"].map(code<never>);
  const { size, memoryBytes, ports, commands } = plan;
  const { tickMs } = project.shape;
  await client.run(call(lendRing, pool, machine, robot, image, tickMs, size, memoryBytes));
  // Asked only now, as the button may have started the robot anew while that was on its way.
  const isStill = (await client.status()).mode === RunMode.WheelsStill;
  const sensors = plan.sensors.map(({ slot, stale }) => [slot, stale?.ageSlot ?? 0] as const);
  await client.run(call(logIntoLoan, door, robot, isStill, words, size, sensors, ports, commands));
}
