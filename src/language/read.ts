import { dirname, isAbsolute, join } from "pathe";
import type { Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { readBtc } from "./btc/declarations.js";
import { withConstantsWorkedOut } from "./constants.js";
import type { Files } from "../base/files.js";
import { withEntry } from "./entry.js";
import type { Document } from "./model.js";
import { FreeWords, Problems, type FileContents, type Opener, type Reader } from "./reader.js";
import type { ReadOptions } from "./read-options.js";
import { asSource, dialectOf, loadSource, type Dialect } from "./source.js";
import { takenNames } from "./taken-names.js";
import { refuseIfTooDeep } from "./walk.js";
import { readXml } from "./xml/read.js";
import { readYaml } from "./yaml/read.js";

export interface Reading {
  readonly document: Document;
  readonly diagnostics: Diagnostic[];
  /** False if reading was given up. The document is then empty, and not worth checking. */
  readonly complete: boolean;
}

const READERS: Record<Dialect, Reader> = { btc: readBtc, yaml: readYaml, xml: readXml };

/** Reads a tree file and all that it imports. Only an unreadable or oversized `file` throws. */
export function readDocument(
  files: Files,
  file: string,
  text?: string,
  options: ReadOptions = {},
): Reading {
  const source = text === undefined ? loadSource(files, file) : asSource(file, text);
  const asNames = new FreeWords(() => false);
  const reading = readWith(files, file, source, asNames, options);
  if (asNames.doubts.size === 0) return reading;
  const taken = takenNames(reading.document, options, asNames.doubts);
  return readWith(files, file, source, new FreeWords((word) => !taken.has(word)), options);
}

function readWith(
  files: Files,
  file: string,
  first: string,
  words: FreeWords,
  options: ReadOptions,
): Reading {
  const problems = new Problems();
  const sources = new Map([[file, first]]);
  const seen = new Set([files.identityOf(file)]);
  const read: FileContents[] = [];

  const open: Opener = (path, span) => {
    const portable = path.replaceAll("\\", "/");
    const file = isAbsolute(portable) ? portable : join(dirname(span.file), portable);
    const identity = files.identityOf(file);
    if (seen.has(identity)) return undefined;
    try {
      sources.set(file, loadSource(files, file));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.error("import", span, error.message, "The path starts from this file's folder.");
      return undefined;
    }
    seen.add(identity);
    return { file, source: sources.get(file)! };
  };

  problems.attempt(() => {
    const queue = [{ file, source: first }];
    for (const { file, source } of queue) {
      const contents = READERS[dialectOf(file)](file, source, problems, open, words, options);
      refuseIfTooDeep(contents, problems);
      read.push(contents);
      for (const { path, span } of contents.imports) {
        const imported = open(path, span);
        if (imported) queue.push(imported);
      }
    }
  });

  const kept = problems.gaveUp ? [] : read;
  const document: Document = {
    file,
    entry: kept[0]?.entry ?? "main",
    trees: kept.flatMap(({ trees }) => trees),
    leaves: kept.flatMap(({ leaves }) => leaves),
    globals: kept.flatMap(({ globals }) => globals),
    rules: kept.flatMap(({ rules }) => rules),
    sources,
  };
  return {
    document: withEntry(withConstantsWorkedOut(document), options.tree),
    diagnostics: problems.inOrder([...sources.keys()]),
    complete: !problems.gaveUp,
  };
}
