import type { ListedBoard } from "../../boards/listed.js";
import type { Workspace } from "../base/files.js";
import { refuseIfAny } from "../base/schema.js";
import { placeChannels } from "../compiler/channels.js";
import type { RobotShape } from "../compiler/shape.js";
import { channelsOf, devicesOf } from "../devices/devices.js";
import type { RobotExtension } from "../runtime/robot.js";
import { DEFAULT_BOARD } from "./boards.js";
import { resolveConfig, type Config, type ResolvedConfig } from "./config.js";
import { deviceProblems } from "./device-problems.js";
import { drivetrainOf } from "./drivetrain.js";

export interface Project {
  readonly files: Workspace;
  readonly root: string;
  /** Missing if there is no config, and this is the default robot. */
  readonly configFile?: string;
  readonly config: ResolvedConfig;
  readonly board: ListedBoard;
  readonly shape: RobotShape;
  /** For a build in which the usual black box has given way to the tree. */
  readonly omitsLog?: boolean;
  readonly makeExtension?: () => RobotExtension;
}

/** The robot that `espalier init` sets up on a board. */
export function defaultConfig(board: ListedBoard = DEFAULT_BOARD): Config {
  return { board: board.id, ...board.wiring };
}

/** Checks a config, and gives the project that it describes, as yet without leaves. */
export function projectOf(files: Workspace, given: unknown, root: string, label: string): Project {
  const { config, board } = resolveConfig(files, given, root, label);
  const devices = devicesOf({ config, board });
  refuseIfAny(deviceProblems(devices), label);
  const { tickMs, once } = config;
  const channels = placeChannels(devices.flatMap(channelsOf));
  const drivetrain = drivetrainOf(config, channels);
  const shape = { tickMs, once, ...channels, leaves: new Map(), drivetrain };
  return { files, root, board, config, shape };
}
