import { UserError } from "../base/errors.js";
import { shortPath } from "../base/paths.js";
import type { CompiledTree } from "../compiler/compile.js";
import type { Project } from "../robot/project.js";
import type { Fault } from "../runtime/machine.js";
import type { RobotExtension } from "../runtime/robot.js";
import { describeFault } from "./frames.js";

/** A project's additions to `IRobot` mostly need a board, so something must stand in for them. */
const CURES = {
  desk: "If that needs a board, mock it: desk(file, { extension: { ... } }).",
  simulator: "If that needs a board, write a robot.sim.ts beside robot.ts.",
};

type Where = keyof typeof CURES;

function needsBoard(error: unknown): boolean {
  return (error as Error | undefined)?.name === "ReferenceError";
}

export function explainFault(fault: Fault, compiled: CompiledTree, where: Where): string {
  const text = describeFault(fault, compiled);
  return needsBoard(fault.error) ? `${text}. ${CURES[where]}` : text;
}

/** The project's own additions, which will do if they touch no hardware. */
export function realExtension({ config, makeExtension }: Project, where: Where): RobotExtension {
  return makeExtension ? checkedExtension(makeExtension, config.robot!, where) : {};
}

export function checkedExtension(
  make: () => RobotExtension,
  file: string,
  where: Where,
): RobotExtension {
  const extension = blaming(shortPath(file), where, make);
  if (typeof extension === "object" && extension !== null) return extension;
  throw new UserError(`${shortPath(file)}: The default export must return an object.`);
}

/** Runs some of the user's code, and turns what it throws into a message that names the culprit. */
export function blaming<Result>(culprit: string, where: Where, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const message = (error as Error | undefined)?.message ?? error;
    const cure = needsBoard(error) ? `. ${CURES[where]}` : "";
    throw new UserError(`${culprit}: ${message}${cure}`, { cause: error });
  }
}
