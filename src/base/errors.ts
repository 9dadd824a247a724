import { formatDiagnostic, type Diagnostic } from "./diagnostics.js";

/** A mistake of the user's. The command line prints its message and no stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

/** A tree or a room with errors. The message holds all of them, formatted. */
export class TreeError extends UserError {
  override name = "TreeError";

  constructor(
    readonly diagnostics: readonly Diagnostic[],
    sources: ReadonlyMap<string, string>,
  ) {
    super(diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, sources)).join("\n\n"));
  }
}
