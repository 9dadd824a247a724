import type { ListedBoard } from "../../../boards/listed.js";
import { UserError } from "../../base/errors.js";
import { defaultConfig, projectOf } from "../../robot/project.js";
import { betterPins } from "../../robot/wiring/check.js";
import { pinUses, type PinUse } from "../../robot/wiring/pin-uses.js";
import { readConfig, withKey, type ConfigData } from "../state/config-text.js";
import { ROOT, workspaceOf } from "../state/workspace.js";

const NO_FILES = workspaceOf(() => new Map());

const usesIn = (config: unknown): PinUse[] => pinUses(projectOf(NO_FILES, config, ROOT, ""));

/** An example's config for another board: that board's usual motors and button, and free pins for the rest. */
export function rewired(source: string, board: ListedBoard): string {
  const given = readConfig(source);
  if (given.board === board.id) return source;
  let text = withKey(source, ["board"], board.id);
  for (const side of ["left", "right"] as const) {
    const { encoder } = (given.motors as Record<string, ConfigData>)[side];
    text = withKey(text, ["motors", side], { ...board.wiring.motors[side], encoder });
  }
  text = withKey(text, ["button"], board.wiring.button);

  const usual = new Map(usesIn(defaultConfig(board)).map(({ key, pin }) => [key, pin]));
  const uses = usesIn(readConfig(text));
  const placed = uses.flatMap((use) =>
    usual.has(use.key) ? { ...use, pin: usual.get(use.key)! } : [],
  );
  // Few pins can be analogue inputs or be watched, so those are given out first.
  const rank = ({ need }: PinUse): number => ["watch", "analog"].indexOf(need);
  for (const use of uses.filter(({ key }) => !usual.has(key)).sort((a, b) => rank(b) - rank(a))) {
    const pin =
      pinFor(use, placed, board) ??
      (use.job === "echo" && pinFor({ ...use, job: "encoder" }, placed, board));
    if (!pin) throw new UserError("It needs more pins than this board has free.");
    placed.push({ ...use, pin });
  }
  return placed.reduce((sofar, { key, pin }) => withPin(sofar, key.split("."), pin), text);
}

function pinFor(use: PinUse, placed: PinUse[], board: ListedBoard): string | undefined {
  const unplaced = { ...use, pin: "" };
  return betterPins(unplaced, [...placed, unplaced], board)[0];
}

function withPin(text: string, path: string[], pin: string): string {
  const list = path
    .slice(0, -1)
    .reduce<unknown>((within, key) => (within as ConfigData)[key], readConfig(text));
  return Array.isArray(list)
    ? withKey(text, path.slice(0, -1), list.with(Number(path.at(-1)), pin))
    : withKey(text, path, pin);
}
