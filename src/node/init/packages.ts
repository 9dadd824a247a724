import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { packagePath } from "../package-path.js";
import { UserError } from "../../base/errors.js";
import { isRecord } from "../../base/schema.js";
import { NEW_PACKAGE } from "../../editing/tool-files.js";

type Table = Record<string, string>;

interface PackageJson {
  scripts?: Table;
  dependencies?: Table;
  devDependencies?: Table;
  bin?: Table;
}

/** What `npm init` puts where a test script should go. */
const NO_TEST_SCRIPT = 'echo "Error: no test specified" && exit 1';

function readPackageJson(folder: string): PackageJson | undefined {
  const file = join(folder, "package.json");
  if (!existsSync(file)) return undefined;
  try {
    const parsed: unknown = JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
    if (isRecord(parsed)) return parsed;
    throw new Error("it holds no object");
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${(error as Error).message}`);
  }
}

/**
 * Where a new project gets Espalier: the git URL that this copy came from, or else this very copy.
 * Never a bare version, since the name on npm is not ours.
 */
function espalierSource(folder: string): string {
  const here = packagePath();
  const isInstalled = basename(dirname(here)) === "node_modules";
  const installer = isInstalled ? readPackageJson(resolve(here, "../..")) : undefined;
  const source = installer?.dependencies?.espalier ?? installer?.devDependencies?.espalier;
  if (source && /^(git|https?:)/.test(source)) return source;
  return `file:${relative(folder, here).replaceAll(sep, "/")}`;
}

/** The folder's `package.json`, with what a project needs added and nothing of the user's changed. */
export function manifestFor(folder: string): string {
  const found = readPackageJson(folder) ?? (NEW_PACKAGE as PackageJson);
  const scripts = { ...found.scripts };
  if (scripts.test === NO_TEST_SCRIPT) delete scripts.test;
  const needed = Object.entries({
    espalier: espalierSource(resolve(folder)),
    vitest: readPackageJson(packagePath())!.devDependencies!.vitest,
  }).filter(([name]) => !found.dependencies?.[name]);
  const manifest = {
    ...found,
    scripts: { check: "espalier check trees/main.btc", test: "vitest run", ...scripts },
    devDependencies: { ...Object.fromEntries(needed), ...found.devDependencies },
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

function findInstalled(name: string, from: string): string | undefined {
  const places = createRequire(resolve(from, "package.json")).resolve.paths(name) ?? [];
  return places
    .filter((place) => basename(place) === "node_modules")
    .map((place) => join(place, name))
    .find((path) => existsSync(path));
}

/**
 * Links in the packages that the folder cannot reach, so that it works with no download. A clone has
 * vitest to lend; an installed copy may not, and then the project's own `npm install` brings it.
 */
export function linkPackages(folder: string): void {
  const packages = { espalier: packagePath(), vitest: findInstalled("vitest", packagePath()) };
  const commands = resolve(folder, "node_modules", ".bin");
  for (const [name, target] of Object.entries(packages)) {
    if (!target || findInstalled(name, folder)) continue;
    mkdirSync(commands, { recursive: true });
    symlinkSync(realpathSync(target), join(commands, "..", name), "junction");
    const script = join("..", name, readPackageJson(target)!.bin![name]);
    if (process.platform === "win32") {
      writeFileSync(join(commands, `${name}.cmd`), `@node "%~dp0${script}" %*\r\n`);
    } else {
      symlinkSync(script, join(commands, name));
    }
  }
}
