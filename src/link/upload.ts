import { UserError } from "../base/errors.js";
import { printable } from "../base/words.js";
import { partsOf } from "../compiler/parts.js";
import { hasStored, type TreeMap } from "../compiler/tree-map.js";
import type { BuiltTree } from "../robot/built-tree.js";
import { exceeded, refuseExcess, SPARE_STORAGE, storageDemand } from "../robot/fit.js";
import { storedSize, uploadDemands } from "../robot/fit.js";
import type { Project } from "../robot/project.js";
import { eraseSavedRun, savedRunBytes } from "./black-box/files.js";
import type { BoardClient } from "./client.js";
import type { Progress } from "./parts.js";
import { isStale, rememberTree } from "./records.js";
import { call } from "./scripts/call.js";
import { takeRingBack } from "./scripts/minified.js";

export interface UploadOptions {
  /** False leaves the tree in RAM only. */
  save?: boolean;
  onProgress?: Progress;
}

/**
 * Swaps a tree in, once it is known to match the firmware and to fit. A robot that was running
 * goes on with the new tree. `stale` says that the config or the leaves have changed since `flash`.
 */
export async function uploadTree(
  client: BoardClient,
  project: Project,
  tree: BuiltTree,
  { save = true, onProgress }: UploadOptions = {},
): Promise<{ stale: boolean }> {
  const { file, compiled, image } = tree;
  let info = await client.info();
  const needs = partsOf(compiled.shape, image.emitter);
  if (needs.join() !== info.parts.join()) throw mismatch(needs, info.parts);
  const novelty = noveltyIn(compiled.map);
  if (novelty && !(await client.readSettings()).stored) {
    throw new UserError(
      `The board's firmware is from an earlier release, and cannot keep ${novelty}. Run \`espalier flash\`.`,
    );
  }
  if (exceeded(uploadDemands(tree, project.board, info)).length > 0) {
    // A ring that was lent for the monitor may be holding the memory.
    await client.run(call(takeRingBack));
    info = await client.info();
  }
  const demands = uploadDemands(tree, project.board, info);
  const bytes = save ? storedSize(image.bytes.length) : 0;
  // The black box's saved run gives way, but only to a tree that then fits.
  const isTight = save && bytes + SPARE_STORAGE > info.freeStorageBytes;
  const inTheWay = isTight ? await savedRunBytes(client) : 0;
  refuseExcess([...demands, storageDemand(bytes, info.freeStorageBytes + inTheWay)], file);
  if (inTheWay > 0) await eraseSavedRun(client);

  rememberTree(project, file, compiled, image);
  const loaded = await client.install(image.bytes, { save, onProgress });
  if (loaded !== image.id)
    throw new UserError("The board did not confirm the new tree. Try again.");
  return { stale: isStale(project, info.build) };
}

/** What the first release's firmware would get wrong in a tree. */
function noveltyIn(map: TreeMap): string | undefined {
  if (hasStored(map)) return "a `stored var`";
  return map.variables.some(({ range }) => range) ? "a `param` to its range" : undefined;
}

export function mismatch(needs: readonly string[], has: readonly string[]): UserError {
  const only = (label: string, parts: readonly string[], others: readonly string[]): string[] =>
    parts.filter((part) => !others.includes(part)).map((part) => printable(`  ${label} ${part}`));
  const lines = [...only("the project has:", needs, has), ...only("the board has:  ", has, needs)];
  if (lines.length === 0) lines.push("  the same parts are in another order");
  return new UserError(
    ["The board's firmware was built for another robot.", ...lines, "Run `espalier flash`."].join(
      "\n",
    ),
  );
}
