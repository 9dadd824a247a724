import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createContext, runInContext } from "node:vm";
import { readText } from "../../../base/files.js";
import { disk } from "../../disk.js";
import { packagePath } from "../../package-path.js";
import { download } from "./download.js";

export interface Found {
  readonly text: string;
  /** A file's path, or an address. */
  readonly from: string;
}

/** Looks for a module as Espruino's own tools do. Either may throw a reason. */
export interface ModuleFinder {
  onDisk(name: string): Promise<Found | undefined>;
  onTheWeb(name: string): Promise<Found | undefined>;
  /** Where `onTheWeb` looks. */
  readonly addresses: readonly string[];
}

interface Search {
  moduleName: string;
  moduleCode?: string;
}

/** The little of the package's global that is used here. */
interface Tools {
  Config: { MODULE_URL: string; MODULES_CWD: string };
  Core: { Utils: { getURL(url: string, then: (text?: string) => void): void } };
  init(): void;
  callProcessor(name: "getModule", search: Search, then: (search: Search) => void): void;
}

/**
 * Only these are run, in a context of their own. The package's `init` would also scan Bluetooth, add
 * globals, and switch off the checking of certificates for the whole process.
 */
// prettier-ignore
const PARTS = [
  "espruino.js", "core/config.js", "core/utils.js", "core/modules.js", "plugins/localModules.js",
];

function packageFolder(root: string): string {
  try {
    const paths = [root, packagePath()];
    return dirname(createRequire(import.meta.url).resolve("espruino/package.json", { paths }));
  } catch {
    throw new Error(
      "can be found only with Espruino's tools. Run `npm install --save-dev espruino`",
    );
  }
}

function loadTools(root: string, read: (file: string) => string): Tools {
  const folder = packageFolder(root);
  const context = createContext({
    console: { log() {}, warn() {}, error() {} },
    process: { platform: process.platform },
    require: createRequire(join(folder, "package.json")),
    fs: { statSync, readFileSync: read },
    setTimeout() {},
  });
  try {
    for (const part of PARTS) runInContext(readFileSync(join(folder, part), "utf8"), context);
    const tools = context.Espruino as Tools;
    tools.init();
    return tools;
  } catch (error) {
    const reason = `cannot be looked for with the \`espruino\` package in ${folder}`;
    throw new Error(`${reason} (${(error as Error).message}). Version 0.1.67 is known to work`, {
      cause: error,
    });
  }
}

/** With no `addresses`, it has the package's own. One search must end before the next begins. */
export function moduleFinder(root: string, addresses?: readonly string[]): ModuleFinder {
  let from = "";
  const tools = loadTools(root, (file) => readText(disk, (from = file)));
  tools.Config.MODULES_CWD = root;
  if (addresses) tools.Config.MODULE_URL = addresses.map((at) => at.replace(/\/$/, "")).join("|");

  function search(moduleName: string, get: typeof download): Promise<Found | undefined> {
    return new Promise((resolve, reject) => {
      // The package's own cannot reach a port, waits for ever, and takes any failure for "not there".
      tools.Core.Utils.getURL = (url, then) => void get((from = url)).then(then, reject);
      tools.callProcessor("getModule", { moduleName }, ({ moduleCode: text }) =>
        resolve(text === undefined ? undefined : { text, from }),
      );
    });
  }
  return {
    onDisk: (name) => search(name, () => Promise.resolve(undefined)),
    onTheWeb: (name) => search(name, download),
    addresses: tools.Config.MODULE_URL.split("|").filter(Boolean),
  };
}
