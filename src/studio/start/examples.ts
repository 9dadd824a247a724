import { TreeError, UserError } from "../../base/errors.js";
import { trialOf, type Trial } from "../../desk/simulation/trial.js";
import { findBoard } from "../../robot/boards.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import type { KitId } from "../../robot/kits.js";
import { defaultConfig, projectOf } from "../../robot/project.js";
import { sizeProblem } from "../../robot/too-large.js";
import { parseRoom } from "../../world/room-file.js";
import type { Bundle } from "../keep/bundle.js";
import { checkRobot } from "../state/check-robot.js";
import { configText, readConfig, withKey } from "../state/config-text.js";
import { ROOT, workspaceOf } from "../state/workspace.js";
import { BUILT_IN_ROOMS, shippedIn } from "../state/shipped.js";
import { rewired } from "./rewire.js";

export type Robot = { readonly kit: KitId } | { readonly board: string };

export interface Example {
  readonly title: string;
  readonly summary: string;
  readonly room: string;
  /** Where in the package its trees are, with any config of its own. */
  readonly folder?: string;
}

const BLANK_TREE = `# Add nodes here, or in the diagram. The simulation follows every edit.

tree main = Sequence {
    Drive (left <- 50, right <- 50, ms <- 1s)
    Drive (left <- -40, right <- 40, ms <- 800)
}
`;

const KIT_EXAMPLES: Record<KitId, Omit<Example, "folder">> = {
  xrp: {
    title: "Careful squares",
    summary: "Drives squares, and backs away from whatever is in the way.",
    room: "empty",
  },
  maqueen: {
    title: "Line or roam",
    summary: "Follows a line if it is on one, and otherwise roams.",
    room: "track",
  },
  car: {
    title: "Look about",
    summary: "Turns its sonar to each side, and takes the clearer way.",
    room: "living-room",
  },
};

const EXAMPLES: readonly Example[] = [
  {
    title: "Avoider",
    summary: "Roams on three sonars, and touches nothing.",
    room: "living-room",
    folder: "trees/avoider",
  },
  {
    title: "Roamer",
    summary: "Turns away from what its one sonar hears.",
    room: "empty",
    folder: "templates/small/trees",
  },
  {
    title: "Square",
    summary: "Drives once round a square, by its wheels' encoders.",
    room: "empty",
    folder: "trees/square",
  },
  {
    title: "Wall follower",
    summary: "Steers to keep a wall on its right.",
    room: "empty",
    folder: "trees/wall-follower",
  },
  {
    title: "Line follower",
    summary: "Follows tape on two sensors, and searches when it is lost.",
    room: "track",
    folder: "trees/line-follower",
  },
  {
    title: "PID follower",
    summary: "Races along tape, with gains to tune.",
    room: "race",
    folder: "trees/pid-follower",
  },
  {
    title: "Sumo",
    summary: "Finds its rival, and pushes it out of the ring.",
    room: "ring",
    folder: "trees/sumo",
  },
  { title: "Blank", summary: "Two moves, to build your own tree from.", room: "empty" },
];

export function examplesFor(robot: Robot): readonly Example[] {
  return "kit" in robot
    ? [{ ...KIT_EXAMPLES[robot.kit], folder: `templates/kits/${robot.kit}/trees` }, ...EXAMPLES]
    : EXAMPLES;
}

function configFor(robot: Robot, own: string | undefined): string {
  if ("kit" in robot) return configText({ ...robot, once: own && readConfig(own).once });
  const board = findBoard(robot.board);
  return own
    ? withKey(rewired(own, board), ["tree"], undefined)
    : configText({ ...defaultConfig(board) });
}

/** A template's comments speak of the command line. */
function withoutCommands(tree: string): string {
  return tree
    .replace(/^# After an edit here.*\n(#.*\n)*\n/, "")
    .replace("`espalier prove`", "Prove");
}

/** The example as a project for this robot, and a run of it. A `UserError` says why there is none. */
export function exampleOn(
  robot: Robot,
  { title, room, folder }: Example,
  seconds: number,
): { bundle: Bundle; trial: Trial } {
  const shipped = folder ? shippedIn(folder) : new Map([["main.btc", BLANK_TREE]]);
  const texts = new Map([
    [CONFIG_FILE, configFor(robot, shipped.get(CONFIG_FILE))],
    ...[...shipped]
      .filter(([name]) => name.endsWith(".btc"))
      .map(([name, text]) => [`trees/${name}`, withoutCommands(text)] as const),
  ]);
  const config = readConfig(texts.get(CONFIG_FILE)!);
  const project = {
    ...projectOf(
      workspaceOf(() => texts),
      config,
      ROOT,
      CONFIG_FILE,
    ),
    configFile: ROOT + CONFIG_FILE,
  };
  checkRobot(project);
  let trial: Trial;
  try {
    trial = trialOf(project, "trees/main.btc", parseRoom(room, BUILT_IN_ROOMS.get(room)!), {
      seconds,
    });
  } catch (error) {
    throw error instanceof TreeError
      ? new UserError("It needs parts that this robot lacks.")
      : error;
  }
  if (sizeProblem(project, trial.compiled)) throw new UserError("It is too large for this board.");
  return {
    bundle: { version: 1, name: title, files: Object.fromEntries(texts), choices: { room } },
    trial,
  };
}
