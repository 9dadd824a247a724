import { BRANCHES } from "./btcpp/branches.js";
import { GATES } from "./btcpp/gates.js";
import { LOOPS } from "./btcpp/loops.js";
import { COUNTING_PARALLELS } from "./btcpp/parallels.js";
import { STEPPING } from "./btcpp/stepping.js";
import { CHANCE } from "./chance.js";
import { DECORATORS } from "./decorators.js";
import { CLEAN_UPS } from "./finally.js";
import { MOTION } from "./motion.js";
import { MOVES } from "./moves.js";
import type { NodeType } from "./node-type.js";
import { PARALLELS } from "./parallel.js";
import { PID } from "./pid.js";
import { REPEATS } from "./repeats.js";
import { SEQUENCES } from "./sequences.js";
import { TIMED } from "./timed.js";
import { VALUES } from "./values.js";

const FOR_XML = [STEPPING, COUNTING_PARALLELS, BRANCHES, LOOPS, GATES];

/** Every built-in node, by its `.btc` name. */
export const BUILT_INS: ReadonlyMap<string, NodeType> = new Map(
  [
    SEQUENCES,
    PARALLELS,
    CLEAN_UPS,
    DECORATORS,
    REPEATS,
    TIMED,
    MOTION,
    MOVES,
    VALUES,
    { Pid: PID },
    CHANCE,
    ...FOR_XML,
  ].flatMap((group) => Object.entries(group)),
);

const NAMES = new Map([...BUILT_INS].map(([name, type]) => [type, name]));

/** The name of a type in the catalogue. A leaf of the same name has none. */
export function builtInName(type: NodeType): string | undefined {
  return NAMES.get(type);
}

/** Whether a user's tree that is converted must give up this name. */
export function isReservedName(name: string): boolean {
  return BUILT_INS.has(name) && !BUILT_INS.get(name)!.yieldsName;
}
