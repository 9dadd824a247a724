import { isAbsolute, relative } from "pathe";

/** A path as the user would write it from the working directory. */
export function shortPath(file: string): string {
  const path = relative(".", file);
  return path.startsWith("..") || isAbsolute(path) ? file : path || ".";
}
