import { CommanderError } from "commander";
import { TreeError, UserError } from "../base/errors.js";
import { console } from "../node/console.js";
import { fileProblem } from "../node/file-problem.js";

const FAILURE = 1;
const USAGE = 2;

/** Prints why a command failed, and returns the exit code. Only a bug shows a stack trace. */
export function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE;
  if (error instanceof TreeError) {
    console.error(error.message);
  } else if (error instanceof UserError) {
    console.error(`error: ${error.message}`);
  } else if (isSystemError(error)) {
    console.error(`error: Cannot use ${error.path ?? "a file or device"}: ${fileProblem(error)}.`);
  } else {
    console.error("Espalier failed in a way that it should not. Please report this:\n", error);
  }
  return FAILURE;
}

/** A refusal by the operating system, such as a full disk. */
function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

/** `| head` closes the pipe early. That is no failure, and no reason to leave work half done. */
export function outlastClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") process.exit(reportFailure(error));
    });
  }
}
