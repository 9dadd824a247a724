import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

/** Packages that are loaded at first use, so that checking a `.btc` file waits for none in vain. */
const REQUIRED = [
  "commander",
  "crc-32",
  "fastest-levenshtein",
  "htmlparser2",
  "jiti",
  "object-inspect",
  "yaml",
];
/** Packages that are slow to load whole or that CommonJS cannot, each with its licence's file. */
const INLINED = {
  "@exodus/bytes": "LICENSE",
  "ansi-styles": "license",
  pathe: "LICENSE",
  valibot: "LICENSE.md",
};
const REQUIRE = "\0require:";

/** A Rollup plugin that leaves dependencies outside the build, but loads them the quickest way. */
export const dependencies = {
  name: "dependencies",
  resolveId(id, importer) {
    if (importer === undefined || id.startsWith(".") || isAbsolute(id)) return null;
    if (Object.keys(INLINED).some((name) => id.startsWith(name)))
      return {
        id: fileURLToPath(import.meta.resolve(id)),
        moduleSideEffects: id.startsWith("@exodus"),
      };
    if (REQUIRED.includes(id)) return { id: REQUIRE + id, syntheticNamedExports: true };
    return { id, external: true };
  },
  generateBundle() {
    for (const [name, licence] of Object.entries(INLINED)) {
      const source = readFileSync(`node_modules/${name}/${licence}`, "utf8");
      this.emitFile({ type: "asset", fileName: `licences/${name}.txt`, source });
    }
  },
  load(id) {
    if (!id.startsWith(REQUIRE)) return null;
    return `import { createRequire } from "node:module";
      let loaded;
      const load = () => (loaded ??= createRequire(import.meta.url)("${id.slice(REQUIRE.length)}"));
      export default new Proxy((...given) => load()(...given), { get: (_, name) => load()[name] });`;
  },
};
