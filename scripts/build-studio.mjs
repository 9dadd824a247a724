// Builds dist/studio. Run by itself, it builds nothing else.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { build } from "rolldown";
import { licencesOf } from "./licences.mjs";

const SOURCE = "src/studio";
const OUT = "dist/studio";
/** Rollup fetches it from beside the worker. */
const ROLLUP_PARSER = "bindings_wasm_bg.wasm";
const VIEWER_SHEETS = ["theme", "tree", "panels", "live/live"];

const read = (file) => readFileSync(file, "utf8");

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll(sep, "/"))
    .sort();
}

function write(name, content) {
  mkdirSync(dirname(join(OUT, name)), { recursive: true });
  writeFileSync(join(OUT, name), content);
}

/** The examples, rooms and templates, by their paths in the package. */
export function shippedTexts() {
  const paths = ["trees", "templates"].flatMap((top) =>
    filesIn(top).map((name) => `${top}/${name}`),
  );
  const wanted = paths.filter(
    (path) =>
      /\.(btc|yaml)$|config\.ts$|(tsconfig|tasks)\.json$/.test(path) &&
      !/\/\.(?!vscode)/.test(path),
  );
  return Object.fromEntries(wanted.map((path) => [path, read(path).replaceAll("\r", "")]));
}

async function loweredBoardCode() {
  const jiti = createJiti(import.meta.url, { nativeModules: ["typescript"] });
  return (await jiti.import("../src/node/build/own-code.ts")).lowerOwnCode();
}

/** Returns the modules that went in. */
async function bundle(input, { define = {}, format = "esm", ...options } = {}) {
  const { output } = await build({
    input,
    platform: "browser",
    tsconfig: `${SOURCE}/tsconfig.json`,
    transform: { define },
    moduleTypes: { ".md": "text" },
    ...options,
    output: { dir: OUT, format, minify: true, chunkFileNames: "[name]-[hash].js" },
  });
  return output.flatMap((chunk) => chunk.moduleIds ?? []);
}

export async function buildStudio() {
  rmSync(OUT, { recursive: true, force: true });
  const modules = [
    ...(await bundle(
      { studio: `${SOURCE}/main.tsx` },
      { define: { SHIPPED_JSON: JSON.stringify(JSON.stringify(shippedTexts())) } },
    )),
    ...(await bundle(
      { firmware: `${SOURCE}/workers/firmware.ts` },
      { define: { LOWERED_JSON: JSON.stringify(JSON.stringify(await loweredBoardCode())) } },
    )),
    // Z3's script is no module, so only a classic worker can load it.
    ...(await bundle({ prover: `${SOURCE}/workers/prover.ts` }, { format: "iife" })),
  ];
  write(ROLLUP_PARSER, readFileSync(`node_modules/@rollup/browser/dist/${ROLLUP_PARSER}`));
  const sheets = [
    ...VIEWER_SHEETS.map((name) => `src/views/page/${name}.css`),
    ...filesIn(SOURCE)
      .filter((name) => name.endsWith(".css"))
      .sort((a, b) => a.split("/").length - b.split("/").length)
      .map((name) => `${SOURCE}/${name}`),
  ];
  write("studio.css", sheets.map(read).join("\n"));
  for (const name of ["index.html", "icon.svg"]) write(name, read(`${SOURCE}/${name}`));
  write("licences.txt", licencesOf(modules));

  // Last, as it keeps all that is there by now.
  const files = filesIn(OUT);
  const hash = createHash("sha256").update(read("node_modules/z3-solver/package.json"));
  for (const name of files) hash.update(readFileSync(join(OUT, name)));
  const define = { SITE: JSON.stringify({ files, version: hash.digest("hex").slice(0, 16) }) };
  await bundle({ offline: `${SOURCE}/workers/offline.ts` }, { define, format: "iife" });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildStudio();
