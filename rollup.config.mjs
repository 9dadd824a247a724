import { chmodSync, readFileSync, rmSync } from "node:fs";
import typescript from "@rollup/plugin-typescript";
import { dependencies } from "./scripts/dependencies-plugin.mjs";

const entries = {
  cli: "src/cli/main.ts",
  index: "src/index.ts",
  tree: "src/tree.ts",
  testing: "src/testing.ts",
};

const PAGE = "src/views/page";

const pageStyle = {
  name: "page-style",
  generateBundle() {
    const sheets = ["theme", "layout", "tree", "panels"];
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
