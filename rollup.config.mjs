import { chmodSync, readFileSync, rmSync } from "node:fs";
import typescript from "@rollup/plugin-typescript";
import { dependencies } from "./scripts/dependencies-plugin.mjs";

const entries = {
  cli: "src/cli/main.ts",
  index: "src/index.ts",
  tree: "src/tree.ts",
  testing: "src/testing.ts",
};

/** Node is slow to open each module, so what most commands need, with its imports, is in few. */
const manualChunks = {
  base: ["src/cli/failure.ts", "src/node/package-path.ts"],
  core: [
    "src/compiler/check.ts",
    "src/compiler/compile.ts",
    "src/node/project.ts",
    "src/robot/too-large.ts",
  ],
};

const PAGE = "src/views/page";

const pageStyle = {
  name: "page-style",
  generateBundle() {
    const sheets = ["theme", "layout", "tree", "panels", "live/live"];
    const source = sheets.map((name) => readFileSync(`${PAGE}/${name}.css`, "utf8")).join("\n");
    this.emitFile({ type: "asset", fileName: "page.css", source });
  },
};

const executable = { name: "executable", writeBundle: () => chmodSync("dist/cli.js", 0o755) };

rmSync("dist", { recursive: true, force: true });

export default [
  {
    input: entries,
    output: {
      dir: "dist",
      chunkFileNames: "chunks/[name].js",
      manualChunks,
      generatedCode: "es2015",
      banner: ({ name, isEntry }) => (isEntry && name === "cli" ? "#!/usr/bin/env node" : ""),
    },
    plugins: [dependencies, typescript({ tsconfig: "tsconfig.build.json" }), executable],
  },
  {
    input: `${PAGE}/main.ts`,
    output: { file: "dist/viewer/page.js", format: "iife" },
    plugins: [
      typescript({ tsconfig: `${PAGE}/tsconfig.json`, noCheck: true, filterRoot: "." }),
      pageStyle,
    ],
  },
];
