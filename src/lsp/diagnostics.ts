import { setTimeout as pause } from "node:timers/promises";
import { DiagnosticSeverity, type Connection, type Diagnostic } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { UserError } from "../base/errors.js";
import { PAUSE_MS, type Problem } from "../editing/editing.js";
import type { OpenTree } from "./workspace.js";

const SOURCE = "espalier";

export function diagnosticOf(problem: Problem, { files }: OpenTree): Diagnostic {
  const { severity, code, message, hint } = problem;
  return {
    range: files.rangeOf(problem),
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: SOURCE,
    message: hint ? `${message}\n${hint}` : message,
  };
}

function onFirstLine(code: string, message: string): Diagnostic {
  const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
  return { range, severity: DiagnosticSeverity.Error, code, source: SOURCE, message };
}

/** With no robot, every sensor and leaf would be taken for a mistake. */
export function problemsOf({ file, editing, project }: OpenTree): Problem[] {
  return editing.problems(file).filter(({ code }) => project.robot || code === "syntax");
}

/** Those of a tree and of the files that are checked with it, by their URIs. */
function diagnosticsOf(tree: OpenTree, withSize: boolean): Map<string, Diagnostic[]> {
  const { file, editing, files, project } = tree;
  const own =
    project.problem === undefined
      ? []
      : [onFirstLine("config", `The project cannot be loaded. ${project.problem}`)];
  const found = new Map([[files.uriOf(file), own]]);
  try {
    for (const each of editing.filesCheckedWith(file)) project.imported.add(each);
    const tooLarge = withSize ? editing.sizeProblem(file) : undefined;
    for (const problem of problemsOf(tree).concat(tooLarge ?? [])) {
      const uri = files.uriOf(problem.file);
      if (!found.has(uri)) found.set(uri, []);
      found.get(uri)!.push(diagnosticOf(problem, tree));
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    own.push(onFirstLine("unreadable", error.message));
  }
  return found;
}

/** Keeps the editor's diagnostics up to date. */
export class Publisher {
  /** The document that was last typed in. It is checked first. */
  focus?: string;
  private round = 0;
  private readonly published = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly documents: () => readonly TextDocument[],
    private readonly open: (uri: string) => Promise<OpenTree | undefined>,
  ) {}

  /** A round that is still under way is given up. */
  refresh(): void {
    this.publishTwice(++this.round).catch((error: Error) =>
      this.connection.console.error(error.stack ?? String(error)),
    );
  }

  private async publishTwice(round: number): Promise<void> {
    await this.publish(round, false);
    await pause(PAUSE_MS);
    if (round === this.round) await this.publish(round, true);
  }

  private async publish(round: number, withSize: boolean): Promise<void> {
    const documents = this.documents().toSorted(
      (a, b) => Number(b.uri === this.focus) - Number(a.uri === this.focus),
    );
    const done = new Set<string>();
    const send = (uri: string, diagnostics: Diagnostic[], version?: number): void => {
      done.add(uri);
      this.published.add(uri);
      void this.connection.sendDiagnostics({ uri, version, diagnostics });
    };
    for (const document of documents) {
      await pause();
      const tree = round === this.round ? await this.open(document.uri) : undefined;
      if (round !== this.round) return;
      for (const [uri, diagnostics] of tree ? diagnosticsOf(tree, withSize) : []) {
        if (uri === document.uri) send(uri, diagnostics, document.version);
        else if (!done.has(uri) && !documents.some((other) => other.uri === uri))
          send(uri, diagnostics);
      }
    }
    for (const uri of [...this.published].filter((each) => !done.has(each))) {
      send(uri, []);
      this.published.delete(uri);
    }
  }
}
