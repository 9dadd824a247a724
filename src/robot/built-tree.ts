import { shortPath } from "../base/paths.js";
import { compileFile, type CompiledTree } from "../compiler/compile.js";
import { makeImage, type Image } from "../compiler/image.js";
import type { Project } from "./project.js";

export interface BuiltTree {
  readonly file: string;
  readonly compiled: CompiledTree;
  readonly image: Image;
}

/** Compiles a file, or `text` in its name, to an image for the project's board. */
export function buildTree(
  project: Project,
  file = shortPath(project.config.tree),
  { text, tree }: { readonly text?: string; readonly tree?: string } = {},
): BuiltTree {
  const compiled = compileFile(project.files, file, project.shape, { text, tree });
  return { file, compiled, image: makeImage(compiled, project.config.emitter) };
}
