import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

/** Packages that are loaded at first use, so that checking a `.btc` file waits for none in vain. */
const REQUIRED = ["commander", "crc-32", "fastest-levenshtein", "htmlparser2", "yaml"];
/** A package of many small modules, of which we use one function. */
const INLINED = "@exodus/bytes/";
const REQUIRE = "\0require:";

/** A Rollup plugin that leaves dependencies outside the build, but loads them the quickest way. */
export const dependencies = {
  name: "dependencies",
  resolveId(id, importer) {
    if (importer === undefined || id.startsWith(".") || isAbsolute(id)) return null;
    if (id.startsWith(INLINED)) return fileURLToPath(import.meta.resolve(id));
    if (REQUIRED.includes(id)) return { id: REQUIRE + id, syntheticNamedExports: true };
    return { id, external: true };
  },
  generateBundle() {
    const source = readFileSync(`node_modules/${INLINED}LICENSE`, "utf8");
    this.emitFile({ type: "asset", fileName: "chunks/exodus-bytes.LICENSE", source });
  },
  load(id) {
    if (!id.startsWith(REQUIRE)) return null;
    return `import { createRequire } from "node:module";
      let loaded;
      const load = () => (loaded ??= createRequire(import.meta.url)("${id.slice(REQUIRE.length)}"));
      export default new Proxy({}, { get: (_, name) => load()[name] });`;
  },
};
