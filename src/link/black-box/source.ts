import { relative, resolve } from "pathe";
import { utf8 } from "../../base/bytes.js";
import { UserError } from "../../base/errors.js";
import type { Workspace } from "../../base/files.js";
import { shortPath } from "../../base/paths.js";
import { buildTree, type BuiltTree } from "../../robot/built-tree.js";
import type { Project } from "../../robot/project.js";
import { recallTree } from "../records.js";

/** A tree that the user has named, in place of the one that was uploaded. */
export interface NamedTree {
  readonly file?: string;
  readonly treeName?: string;
}

/**
 * Compiles the source of one of the board's images: the named file, or else what was uploaded from
 * this project, as it was then. If that gives another image, it throws what `refusal` says.
 */
export function treeOfImage(
  project: Project,
  image: number,
  named: NamedTree,
  refusal: (file: string) => string,
): BuiltTree {
  const record = named.file === undefined ? recallTree(project, image) : undefined;
  const file = named.file ?? shortPath(resolve(project.root, record?.file ?? project.config.tree));
  const config = { ...project.config, emitter: record?.emitter ?? project.config.emitter };
  const files = withSources(project, record?.sources ?? {});
  const tree = buildTree({ ...project, config, files }, file, {
    tree: named.treeName ?? record?.treeName,
  });
  if (tree.image.id === image) return tree;
  throw new UserError(refusal(file));
}

function withSources({ files, root }: Project, sources: Record<string, string>): Workspace {
  const kept = (file: string): Uint8Array | undefined => {
    const path = relative(root, resolve(file));
    return Object.hasOwn(sources, path) ? utf8(sources[path]) : undefined;
  };
  return {
    sizeOf: (file) => kept(file)?.length ?? files.sizeOf(file),
    read: (file) => kept(file) ?? files.read(file),
    has: (file) => kept(file) !== undefined || files.has(file),
    identityOf: (file) => files.identityOf(file),
    write: (file, content) => files.write(file, content),
  };
}
