import { portSlots } from "../../compiler/leaf-glue.js";
import { layoutOf, type RobotShape } from "../../compiler/shape.js";
import { Slot } from "../../runtime/abi.js";
import type { Project } from "../project.js";

/** What one robot's firmware logs, and in how much room. */
export interface LogPlan {
  /** The ring, in halfwords. */
  readonly size: number;
  /** How many tracks there can be. Their last values lie after the ring, a word each. */
  readonly tracks: number;
  /** The ring and those words. */
  readonly memoryBytes: number;
  /** A board that falls back to JavaScript logs only once it is watched, since logging there delays a stop. */
  readonly sparesFallback: boolean;
  readonly sensors: RobotShape["sensors"];
  /** The slots in which some leaf leaves its motor request or its outputs. */
  readonly ports: readonly number[];
  /** The slots that hold what the wheels and the outputs last got. */
  readonly commands: readonly number[];
}

/** The usual ring on a board with at least so many variables. With fewer, `init`'s tree needs them all. */
const USUAL = [
  { variables: 4000, bytes: 6144 },
  { variables: 2950, bytes: 1024 },
];

/** Whether the config leaves the box to us, so that it may give way. */
export function isBoxOptional({ config }: Project): boolean {
  return config.pools.log === undefined;
}

/** The ring's size, in whole words. */
export function logBytesOf({ config, board, omitsLog }: Project): number {
  const usual = USUAL.find(({ variables }) => board.variables >= variables)?.bytes ?? 0;
  return omitsLog ? 0 : (config.pools.log ?? usual) & ~3;
}

/** Nothing, for a robot with no black box. */
export function logPlan(project: Project, bytes: number): LogPlan | undefined {
  if (bytes === 0) return undefined;
  const { shape } = project;
  const layout = layoutOf(shape);
  const ports = [...shape.leaves.values()].flatMap((leaf) => [
    ...(leaf.drives ? [Slot.Asked, Slot.A, Slot.B] : []),
    ...portSlots(leaf, layout).outputs.flatMap(({ slot, wrote }) => [wrote, slot]),
  ]);
  return {
    size: bytes / 2,
    tracks: layout.firstFree,
    memoryBytes: bytes + 4 * layout.firstFree,
    sparesFallback: isBoxOptional(project),
    sensors: shape.sensors,
    ports: [...new Set(ports)],
    commands: [Slot.Left, Slot.Right, ...shape.outputs.map(({ sentSlot }) => sentSlot)],
  };
}
