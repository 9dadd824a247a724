import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import typescript from "@rollup/plugin-typescript";
import { minify } from "terser";
import { buildExtension } from "./scripts/build-extension.mjs";
import { buildStudio } from "./scripts/build-studio.mjs";
import { dependencies } from "./scripts/dependencies-plugin.mjs";

const entries = {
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

/** Node parses all of the core at every start. Functions keep their names, for stack traces. */
const smallCore = {
  name: "small-core",
  renderChunk: (code, { name }) =>
    name === "core"
      ? minify(code, {
          compress: false,
          keep_classnames: true,
          keep_fnames: true,
          format: { ascii_only: true, semicolons: false },
        })
      : null,
};

const PAGE = "src/views/page";

const pageStyle = {
  name: "page-style",
  generateBundle() {
    const sheets = ["theme", "tree", "panels", "layout", "live/live"];
    const source = sheets.map((name) => readFileSync(`${PAGE}/${name}.css`, "utf8")).join("\n");
    this.emitFile({ type: "asset", fileName: "page.css", source });
  },
};

const SHEBANG = "#!/usr/bin/env node";

/** `dist/cli.js` is the command's name in a clone. */
const executable = {
  name: "executable",
  writeBundle() {
    writeFileSync("dist/cli.js", `${SHEBANG}\nimport "./command/main.cjs";\n`);
    for (const file of ["dist/cli.js", "dist/command/main.cjs"]) chmodSync(file, 0o755);
  },
};

rmSync("dist", { recursive: true, force: true });

export default [
  {
    input: entries,
    output: { dir: "dist", chunkFileNames: "chunks/[name].js", generatedCode: "es2015" },
    plugins: [dependencies, typescript({ tsconfig: "tsconfig.build.json" })],
  },
  {
    input: "src/cli/main.ts",
    // Node starts CommonJS sooner, by a twelfth of what `check` takes.
    output: {
      dir: "dist/command",
      format: "cjs",
      entryFileNames: "main.cjs",
      chunkFileNames: "[name].cjs",
      manualChunks,
      dynamicImportInCjs: false,
      interop: "auto",
      generatedCode: "es2015",
      banner: ({ isEntry }) => (isEntry ? SHEBANG : ""),
    },
    plugins: [dependencies, typescript({ noCheck: true }), smallCore, executable],
  },
  {
    input: `${PAGE}/main.ts`,
    output: { file: "dist/viewer/page.js", format: "iife" },
    plugins: [
      typescript({ tsconfig: `${PAGE}/tsconfig.json`, noCheck: true, filterRoot: "." }),
      pageStyle,
      { name: "studio", closeBundle: buildStudio },
      { name: "extension", closeBundle: buildExtension },
    ],
  },
];
