import { unwatchFile, watchFile } from "node:fs";
import { resolve } from "node:path";
import { TreeError, UserError } from "../base/errors.js";
import type { BoardClient } from "../link/client.js";
import { uploadTree } from "../link/upload.js";
import { buildTree, type BuiltTree } from "../robot/built-tree.js";
import type { Project } from "../robot/project.js";
import { refuseSlowTick } from "../robot/slow-tick.js";

export interface WatchReporter {
  sent(tree: BuiltTree, stale: boolean): Promise<void>;
  /** The board keeps the tree that it had. */
  refused(error: UserError): void;
}

/** Polling sees the saves of editors that replace a file, and works on any file system. */
const POLL_MS = 150;

/** Sends a tree to RAM now and whenever it or an import is saved, until `signal` or a lost port. */
export async function watchTree(
  client: BoardClient,
  project: Project,
  file: string,
  report: WatchReporter,
  signal: AbortSignal,
  treeName?: string,
): Promise<void> {
  const watched = new Set<string>();
  let changed = true;
  const onChange = (): void => void (changed = true);
  function watch(files: Iterable<string>): void {
    for (const path of [...files].map((each) => resolve(each))) {
      if (!watched.has(path)) watchFile(path, { interval: POLL_MS, persistent: false }, onChange);
      watched.add(path);
    }
  }

  watch([file]);
  try {
    while (!signal.aborted) {
      // Waiting on the port notices at once when the board is unplugged.
      await client.events(changed ? 0 : POLL_MS);
      if (!changed) continue;
      changed = false;
      try {
        const tree = buildTree(project, file, { tree: treeName });
        watch(tree.compiled.sources.keys());
        refuseSlowTick(project, tree);
        const { stale } = await uploadTree(client, project, tree, { save: false });
        await report.sent(tree, stale);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (error instanceof TreeError) watch(error.diagnostics.map(({ span }) => span.file));
        report.refused(error);
      }
    }
  } finally {
    for (const path of watched) unwatchFile(path, onChange);
  }
}
