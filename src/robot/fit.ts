import { UserError } from "../base/errors.js";
import type { Board } from "../chips/board.js";
import { chipOf } from "../chips/chips.js";
import { devicesOf } from "../devices/devices.js";
import { Space } from "../runtime/protocol.js";
import type { BuiltTree } from "./built-tree.js";
import type { PoolSizes } from "./config.js";
import { poolWords } from "./firmware-program.js";
import type { Firmware } from "./firmware.js";
import type { Project } from "./project.js";

/** One thing of which a board has only so much. */
export interface Demand {
  readonly what: string;
  readonly needed: number;
  readonly available: number;
  readonly cure: string;
}

/** Kept free for the settings and the mark that a start leaves. */
const SPARE_STORAGE = 512;

/** Espruino variables, as measured on the RP2040 and rounded up. */
const VARIABLES = {
  runtime: 600,
  /** For one that does not say. */
  perDevice: 60,
  perLeaf: 50,
  perLeafUse: 50,
  perPort: 12,
  perRequest: 190,
};
/** Of each variable that holds part of a string, this much is not text. */
const STRING_OVERHEAD = 4;
/** While it is checked and stored, an image is in memory this many times over. */
const IMAGE_COPIES = 4.4;

const SMALLER = "Make the tree smaller";

export function poolDemands({ compiled, image }: BuiltTree, pools: PoolSizes): Demand[] {
  const { usage, manifest } = compiled;
  const needs: [keyof PoolSizes, string, number][] = [
    ["nodes", "words", usage.nodes + image.emitted.manifest.words - manifest.words],
    ["blackboard", "words", usage.blackboard],
    ["refs", "values", usage.refs],
    ["code", "bytes", image.emitted.code.length],
  ];
  return needs.map(([pool, unit, needed]) => ({
    what: `${unit} of the ${pool} pool`,
    needed,
    available: pools[pool],
    cure: `${SMALLER}, or raise \`pools.${pool}\` in the config and run \`espalier flash\``,
  }));
}

function depthDemands({ image }: BuiltTree, board: Board): Demand[] {
  if (image.emitter === "thumb") return [];
  const cure = board.thumb
    ? 'Nest the tree less deeply, or use `emitter: "thumb"`'
    : "Nest the tree less deeply";
  return [
    {
      what: "nested JavaScript calls",
      needed: image.emitted.depth,
      available: chipOf(board).callDepth,
      cure,
    },
  ];
}

function textVariables(bytes: number, board: Board): number {
  return Math.ceil(bytes / (board.variableBytes - STRING_OVERHEAD));
}

/** The memory that taking in and loading a tree needs, beyond what the firmware holds. */
function loadingVariables({ compiled, image }: BuiltTree, board: Board): number {
  const { manifest } = image.emitted;
  const leaves = [...compiled.shape.leaves.values()];
  const ports = manifest.uses.map(
    (leaf) => Object.keys({ ...leaves[leaf].inputs, ...leaves[leaf].outputs }).length,
  );
  const uses = ports.reduce(
    (sum, count) => sum + VARIABLES.perLeafUse + count * VARIABLES.perPort,
    0,
  );
  const headerValues = JSON.stringify(manifest).split(",").length;
  const text = textVariables(IMAGE_COPIES * image.bytes.length, board);
  return text + headerValues + uses + VARIABLES.perRequest;
}

export const storedSize = (bytes: number): number => bytes + Space.PerFile;

/** What a whole build asks of a board with empty Storage. Leaves' own data is not counted. */
export function buildDemands(project: Project, firmware: Firmware, tree: BuiltTree): Demand[] {
  const { board, config, shape } = project;
  const poolBytes = 4 * poolWords(project) + (config.emitter === "thumb" ? config.pools.code : 0);
  const variables =
    VARIABLES.runtime +
    devicesOf(project).reduce((sum, { kind }) => sum + (kind.variables ?? VARIABLES.perDevice), 0) +
    VARIABLES.perLeaf * shape.leaves.size +
    2 * config.pools.refs +
    Math.ceil(poolBytes / board.variableBytes) +
    // The tree that it replaces is still there, and as JavaScript it lies outside the pools.
    (config.emitter === "js" ? textVariables(tree.image.emitted.code.length, board) : 0) +
    loadingVariables(tree, board);
  return [
    ...poolDemands(tree, config.pools),
    {
      what: "bytes of Storage",
      needed: storageFor(firmware, tree),
      available: board.storageBytes,
      cure: `${SMALLER}, or leave out some leaves`,
    },
    {
      what: "Espruino variables",
      needed: variables,
      available: board.variables,
      cure: `${SMALLER}, or lower \`pools\` in the config`,
    },
    ...depthDemands(tree, board),
  ];
}

/** The firmware, and the tree in both slots. */
export function storageFor({ code, bootCode }: Firmware, { image }: BuiltTree): number {
  const files = [code, bootCode, image.bytes, image.bytes];
  return files.reduce((sum, { length }) => sum + storedSize(length), SPARE_STORAGE);
}

/** What an upload asks of the board as it is now. */
export function uploadDemands(
  tree: BuiltTree,
  board: Board,
  info: { pools: PoolSizes; freeMemoryBytes: number },
): Demand[] {
  return [
    ...poolDemands(tree, info.pools),
    {
      what: "bytes of free memory",
      needed: loadingVariables(tree, board) * board.variableBytes,
      available: info.freeMemoryBytes,
      cure: SMALLER,
    },
    ...depthDemands(tree, board),
  ];
}

export function storageDemand(needed: number, available: number): Demand {
  const cure = `${SMALLER}, or erase other files from the board`;
  return { what: "bytes of free Storage", needed, available, cure };
}

export function refuseExcess(demands: readonly Demand[], subject: string): void {
  const lines = demands
    .filter(({ needed, available }) => needed > available)
    .map(
      ({ what, needed, available, cure }) =>
        `  It needs ${needed} ${what}, and there are ${available}. ${cure}.`,
    );
  if (lines.length > 0)
    throw new UserError([`${subject} does not fit the board.`, ...lines].join("\n"));
}
