import { join, relative, resolve } from "pathe";
import { readText } from "../base/files.js";
import type { CompiledTree } from "../compiler/compile.js";
import type { Emitter } from "../compiler/emit.js";
import type { Image } from "../compiler/image.js";
import type { TreeMap } from "../compiler/tree-map.js";
import { firmwareId, type Firmware } from "../robot/firmware.js";
import type { Project } from "../robot/project.js";

/** What the host remembers of what it sent, under `.espalier/`. Losing it costs only names. */

const VERSION = 1;

/** The symbol table of an uploaded image. Paths are from the project's root. */
export interface TreeRecord {
  readonly version: number;
  /** The file that was compiled. */
  readonly file: string;
  /** Which of its trees, if not its main one. */
  readonly treeName?: string;
  readonly emitter: Emitter;
  readonly map: TreeMap;
  /** The text of that file and its imports, as they were. */
  readonly sources: Readonly<Record<string, string>>;
}

export function outputPath({ root }: Pick<Project, "root">, ...parts: string[]): string {
  return join(root, ".espalier", ...parts);
}

function readRecord<Content>(project: Project, ...path: string[]): Content | undefined {
  try {
    const record = JSON.parse(
      new TextDecoder().decode(project.files.read(outputPath(project, ...path))),
    ) as Content & { version: number };
    return record.version === VERSION ? record : undefined;
  } catch {
    return undefined;
  }
}

export function rememberTree(
  project: Project,
  file: string,
  compiled: CompiledTree,
  image: Image,
): void {
  const fromRoot = (path: string): string => relative(project.root, resolve(path));
  const nodes = compiled.map.nodes.map((node) => ({
    ...node,
    span: { ...node.span, file: fromRoot(node.span.file) },
  }));
  const record: TreeRecord = {
    version: VERSION,
    file: fromRoot(file),
    treeName: compiled.treeName,
    emitter: image.emitter,
    map: { ...compiled.map, nodes },
    sources: Object.fromEntries(
      [...compiled.sources].map(([path, text]) => [fromRoot(path), text]),
    ),
  };
  project.files.write(outputPath(project, "trees", `${image.id}.json`), JSON.stringify(record));
}

/** The record of the image that a board reports, if it was uploaded from this project. */
export function recallTree(project: Project, image: number): TreeRecord | undefined {
  return readRecord(project, "trees", `${image}.json`);
}

export function rememberFirmware(project: Project, { files }: Pick<Firmware, "files">): void {
  project.files.write(
    outputPath(project, "firmware.json"),
    JSON.stringify({ version: VERSION, files }),
  );
}

/** Whether the config or the leaves have changed since a board's build. False if that is unknown. */
export function isStale(project: Project, build: number): boolean {
  const record = readRecord<Pick<Firmware, "files">>(project, "firmware.json");
  try {
    return record !== undefined && firmwareId(project, record.files) !== build;
  } catch {
    // A file that went into the last build is gone.
    return true;
  }
}

/** Those of an uploaded tree's files that are no longer as they were, from the project's root. */
export function editedSince({ files, root }: Project, { sources }: TreeRecord): string[] {
  const plain = (text: string): string => text.replace(/\r\n?/g, "\n");
  return Object.keys(sources).filter((file) => {
    const path = resolve(root, file);
    return !files.has(path) || plain(readText(files, path)) !== plain(sources[file]);
  });
}
