import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, sep } from "node:path";
import { UserError } from "../../base/errors.js";
import { disk } from "../disk.js";
import { writingProblem } from "../file-problem.js";
import { packagePath } from "../package-path.js";

export function isCopyOfSite(folder: string): boolean {
  return ["studio.js", "studio.css"].every((name) => existsSync(join(folder, name)));
}

/** Where on the disk each of the site's files is. Z3 stays in its own package. */
export function siteFiles(): Map<string, string> {
  const built = packagePath("dist", "studio");
  const z3 = dirname(createRequire(packagePath("package.json")).resolve("z3-solver"));
  const names = readdirSync(built, { recursive: true, encoding: "utf8" });
  return new Map([
    ...names
      .filter((name) => statSync(join(built, name)).isFile())
      .map((name) => [name.replaceAll(sep, "/"), join(built, name)] as const),
    ...["z3-built.js", "z3-built.wasm"].map((name) => [`z3/${name}`, join(z3, name)] as const),
  ]);
}

/** Writes a copy for any web server. It takes the place of no file but an older copy's. */
export function writeSite(folder: string): void {
  if (disk.has(folder)) throw new UserError(`${folder} is a file. Choose a folder.`);
  const files = siteFiles();
  const inTheWay = [...files.keys()].find((name) => existsSync(join(folder, name)));
  if (inTheWay && !isCopyOfSite(folder)) {
    throw new UserError(
      `${folder} has ${inTheWay} already, so nothing was written. Choose another folder.`,
    );
  }
  for (const [name, source] of files) {
    const target = join(folder, name);
    try {
      mkdirSync(dirname(target), { recursive: true });
      copyFileSync(source, target);
    } catch (error) {
      throw new UserError(`Cannot write ${target}: ${writingProblem(error)}.`);
    }
  }
}
