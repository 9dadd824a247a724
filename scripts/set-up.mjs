// Installs and builds, if either is out of date. It runs before anything is installed.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

function changed(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true }).map((file) => join(folder, file));
}

function npm(command) {
  // Standard output is left to the command that follows, which may be printing JSON.
  const { status } = spawnSync(`npm ${command}`, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// npm also prepares a package that a project links to, and an installed copy is built already.
if (!changed("rollup.config.mjs")) process.exit();

const isStale = changed("node_modules/.package-lock.json") < changed("package-lock.json");
if (isStale && !process.argv.includes("--installed")) {
  // No package needs its install script, and our own would run this again.
  npm("install --ignore-scripts --include=dev --no-save --no-audit --no-fund");
}

const sources = [
  ...filesIn("src"),
  ...filesIn("boards"),
  ...filesIn("scripts"),
  // The studio has the examples in it.
  ...["trees", "templates"]
    .flatMap(filesIn)
    .filter((file) => /\.(btc|yaml)$|config\.ts$|(tsconfig|tasks)\.json$/.test(file)),
  "editors/vscode/extension.mjs",
  "rollup.config.mjs",
  "tsconfig.json",
];
if (sources.some((file) => changed(file) > changed("dist/cli.js"))) npm("run --silent build");
