import { existsSync, realpathSync } from "node:fs";
import { dirname, extname, isAbsolute, join, resolve } from "node:path";
import { readBtc } from "./btc/declarations.js";
import { UserError, type Diagnostic } from "./diagnostics.js";
import type { Document, Span } from "./model.js";
import { Problems, type FileContents } from "./reader.js";
import { loadSource } from "./source.js";
import { refuseIfTooDeep } from "./walk.js";
import { readYaml } from "./yaml/read.js";

export interface Reading {
  readonly document: Document;
  readonly diagnostics: Diagnostic[];
  /** False if reading was given up. The document is then empty, and not worth checking. */
  readonly complete: boolean;
}

const READERS = { btc: readBtc, yaml: readYaml };

export function dialectOf(file: string): keyof typeof READERS {
  const extension = extname(file).toLowerCase();
  return extension === ".yaml" || extension === ".yml" ? "yaml" : "btc";
}

/** Reads a tree file and all that it imports. Only an unreadable or oversized `file` throws. */
export function readDocument(file: string, text?: string): Reading {
  const problems = new Problems();
  const sources = new Map([[file, loadSource(file, text)]]);
  const seen = new Set([identityOf(file)]);
  const files: FileContents[] = [];

  function follow(path: string, span: Span): void {
    const portable = path.replaceAll("\\", "/");
    const imported = isAbsolute(portable) ? portable : join(dirname(span.file), portable);
    const identity = identityOf(imported);
    if (seen.has(identity)) return;
    seen.add(identity);
    try {
      sources.set(imported, loadSource(imported));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.error("import", span, error.message, "The path starts from this file's folder.");
    }
  }

  problems.attempt(() => {
    // A map's iterator also visits the entries that `follow` adds on the way.
    for (const [name, source] of sources) {
      const contents = READERS[dialectOf(name)](name, source, problems);
      refuseIfTooDeep(contents, problems);
      files.push(contents);
      for (const { path, span } of contents.imports) follow(path, span);
    }
  });

  const kept = problems.gaveUp ? [] : files;
  const document: Document = {
    file,
    entry: kept[0]?.entry ?? "main",
    trees: kept.flatMap(({ trees }) => trees),
    leaves: kept.flatMap(({ leaves }) => leaves),
    globals: kept.flatMap(({ globals }) => globals),
    sources,
  };
  return {
    document,
    diagnostics: problems.inOrder([...sources.keys()]),
    complete: !problems.gaveUp,
  };
}

function identityOf(file: string): string {
  return existsSync(file) ? realpathSync(file) : resolve(file);
}
