import { CommanderError } from "commander";
import { TreeError, UserError } from "../language/diagnostics.js";

const FAILURE = 1;
const USAGE = 2;

/** Prints why a command failed, and returns the exit code. Only a bug shows a stack trace. */
export function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE;
  if (error instanceof TreeError) {
    console.error(error.message);
  } else if (error instanceof UserError || isSystemError(error)) {
    console.error(`error: ${error.message}`);
  } else {
    console.error("Espalier failed in a way that it should not. Please report this:\n", error);
  }
  return FAILURE;
}

/** A refusal by the operating system, such as a full disk. Its message names the path. */
function isSystemError(error: unknown): error is Error {
  return error instanceof Error && "syscall" in error;
}

/** `espalier graph | head` closes the pipe early, which is no failure. */
export function exitQuietlyOnClosedPipe(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    process.exit(error.code === "EPIPE" ? process.exitCode : reportFailure(error));
  });
}
