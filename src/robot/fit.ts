import { UserError } from "../base/errors.js";
import type { Board } from "../chips/board.js";
import { chipOf } from "../chips/chips.js";
import type { RobotShape } from "../compiler/shape.js";
import { hasStored } from "../compiler/tree-map.js";
import { devicesOf, type Device } from "../devices/devices.js";
import { Space } from "../runtime/protocol.js";
import { logPlan } from "./black-box/plan.js";
import type { BuiltTree } from "./built-tree.js";
import type { PoolSizes } from "./config.js";
import { poolWords } from "./firmware-program.js";
import type { Firmware } from "./firmware.js";
import type { Project } from "./project.js";

type Tree = Pick<BuiltTree, "compiled" | "image">;
type FirmwareSize = Pick<Firmware, "size"> &
  Partial<Pick<Firmware, "machineCodeBytes" | "inJavaScript" | "modules" | "logBytes">>;

/** One thing of which a board has only so much. */
export interface Demand {
  readonly what: string;
  readonly needed: number;
  readonly available: number;
  readonly cure: string;
}

/** Kept free for the settings and the mark that a start leaves. */
export const SPARE_STORAGE = 512;

/** Espruino variables, as measured on the RP2040 and rounded up. */
const VARIABLES = {
  runtime: 630,
  /** Of those, what the wheels, the button and the LED no longer need beside machine code. */
  basicDrivers: 110,
  /** For an output in machine code. */
  perOutput: 20,
  /** For one that does not say. */
  perDevice: 60,
  perLeaf: 50,
  perLeafUse: 50,
  perPort: 12,
  perRequest: 190,
  /** For a tree that has stored variables. */
  keeping: 160,
  /** For a black box, apart from its ring and its machine code. */
  box: 230,
  /** Where JavaScript writes the log. */
  perLoggedUse: 30,
};
/** Of each variable that holds part of a string, this much is not text. */
const STRING_OVERHEAD = 4;
/** While it is checked and stored, an image is in memory this many times over. */
const IMAGE_COPIES = 4.4;

export const VARIABLE_DEMAND = "Espruino variables";

const SMALLER = "Make the tree smaller";

const POOL_UNITS: [keyof PoolSizes, string][] = [
  ["nodes", "words"],
  ["blackboard", "words"],
  ["refs", "values"],
  ["code", "bytes"],
];

export function poolsNeeded({ compiled, image }: Tree): PoolSizes {
  const { usage, manifest } = compiled;
  return {
    nodes: usage.nodes + image.emitted.manifest.words - manifest.words,
    blackboard: usage.blackboard,
    refs: usage.refs,
    code: image.emitted.code.length,
  };
}

export function poolDemands(tree: Tree, pools: PoolSizes): Demand[] {
  const needs = poolsNeeded(tree);
  return POOL_UNITS.map(([pool, unit]) => ({
    what: `${unit} of the ${pool} pool`,
    needed: needs[pool],
    available: pools[pool],
    cure: `${SMALLER}, or raise \`pools.${pool}\` in the config and run \`espalier flash\``,
  }));
}

function depthDemands({ image }: Tree, board: Board): Demand[] {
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
function loadingVariables({ compiled, image }: Tree, board: Board): number {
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
  const keeping = hasStored(compiled.map) ? VARIABLES.keeping : 0;
  return text + headerValues + uses + keeping + VARIABLES.perRequest;
}

/** Whichever drivers take more, as the board's check decides between them. */
function driverVariables(
  project: Project,
  { machineCodeBytes, inJavaScript = [] }: FirmwareSize,
): number {
  const inScript = (devices: readonly Device[]): number =>
    devices.reduce((sum, { kind }) => sum + (kind.variables ?? VARIABLES.perDevice), 0);
  if (!machineCodeBytes) return inScript(devicesOf(project));
  const withMachineCode =
    Math.ceil(machineCodeBytes / project.board.variableBytes) +
    VARIABLES.perOutput * project.shape.outputs.length +
    inScript(inJavaScript) -
    VARIABLES.basicDrivers;
  return Math.max(inScript(devicesOf(project)), withMachineCode);
}

function boxVariables(project: Project, { logBytes = 0 }: FirmwareSize, { image }: Tree): number {
  const plan = logPlan(project, logBytes);
  if (!plan) return 0;
  const ring = Math.ceil(plan.memoryBytes / project.board.variableBytes);
  return ring + VARIABLES.box + VARIABLES.perLoggedUse * image.emitted.manifest.uses.length;
}

export const storedSize = (bytes: number): number => bytes + Space.PerFile;

/** What a robot with a certain firmware has for a tree. It is plain data. */
export interface Capacity {
  readonly board: Board;
  readonly pools: PoolSizes;
  readonly firmwareBytes: number;
  /** For the runtime, the drivers and the modules. */
  readonly firmwareVariables: number;
}

export function capacityWith(project: Project, firmware: FirmwareSize): Capacity {
  return {
    board: project.board,
    pools: project.config.pools,
    firmwareBytes: firmware.size,
    firmwareVariables:
      VARIABLES.runtime +
      driverVariables(project, firmware) +
      (firmware.modules ?? []).reduce((sum, module) => sum + module.variables, 0),
  };
}

/** What a whole build asks of a board with empty Storage. Leaves' own data is not counted. */
export function buildDemands(project: Project, firmware: FirmwareSize, tree: Tree): Demand[] {
  const capacity = capacityWith(project, firmware);
  const firmwareVariables = capacity.firmwareVariables + boxVariables(project, firmware, tree);
  return demandsOn({ ...capacity, firmwareVariables }, project.shape, tree);
}

export function demandsOn(capacity: Capacity, shape: RobotShape, tree: Tree): Demand[] {
  const { board, pools } = capacity;
  const { emitter } = tree.image;
  const poolBytes = 4 * poolWords(shape, pools) + (emitter === "thumb" ? pools.code : 0);
  const variables =
    capacity.firmwareVariables +
    VARIABLES.perLeaf * shape.leaves.size +
    2 * pools.refs +
    Math.ceil(poolBytes / board.variableBytes) +
    // The tree that it replaces is still there, and as JavaScript it lies outside the pools.
    (emitter === "js" ? textVariables(tree.image.emitted.code.length, board) : 0) +
    loadingVariables(tree, board);
  return [
    ...poolDemands(tree, pools),
    {
      what: "bytes of Storage",
      needed: storageFor({ size: capacity.firmwareBytes }, tree),
      available: board.storageBytes,
      cure: `${SMALLER}, or leave out some leaves`,
    },
    {
      what: VARIABLE_DEMAND,
      needed: variables,
      available: board.variables,
      cure: `${SMALLER}, or lower \`pools\` in the config`,
    },
    ...depthDemands(tree, board),
  ];
}

/** The firmware in its two files, and the tree in both slots. */
export function storageFor({ size }: FirmwareSize, { image }: Tree): number {
  return size + 2 * Space.PerFile + 2 * storedSize(image.bytes.length) + SPARE_STORAGE;
}

/** What an upload asks of the board as it is now. */
export function uploadDemands(
  tree: Tree,
  board: Board,
  info: { pools: PoolSizes; freeMemoryBytes: number },
): Demand[] {
  return [
    ...poolDemands(tree, info.pools),
    {
      what: "bytes of free memory",
      needed: loadingVariables(tree, board) * board.variableBytes,
      available: info.freeMemoryBytes,
      cure: `${SMALLER}, or run \`espalier flash\`, which leaves out the usual black box if it must`,
    },
    ...depthDemands(tree, board),
  ];
}

export function storageDemand(needed: number, available: number): Demand {
  const cure = `${SMALLER}, or erase other files from the board`;
  return { what: "bytes of free Storage", needed, available, cure };
}

export function exceeded(demands: readonly Demand[]): Demand[] {
  return demands.filter(({ needed, available }) => needed > available);
}

export function refuseExcess(demands: readonly Demand[], subject: string): void {
  const lines = exceeded(demands).map(
    ({ what, needed, available, cure }) =>
      `  It needs ${needed} ${what}, and there are ${available}. ${cure}.`,
  );
  if (lines.length > 0)
    throw new UserError([`${subject} does not fit the board.`, ...lines].join("\n"));
}
