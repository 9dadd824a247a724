import { existsSync, rmSync } from "node:fs";
import { isAbsolute } from "node:path";
import typescript from "@rollup/plugin-typescript";

const entries = {
  cli: "src/cli/main.ts",
  index: "src/index.ts",
  tree: "src/tree.ts",
  testing: "src/testing.ts",
};

rmSync("dist", { recursive: true, force: true });

export default [
  {
    input: Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file))),
    external: (id, importer) => importer !== undefined && !id.startsWith(".") && !isAbsolute(id),
    output: {
      dir: "dist",
      chunkFileNames: "chunks/[name].js",
      generatedCode: "es2015",
      banner: ({ name, isEntry }) => (isEntry && name === "cli" ? "#!/usr/bin/env node" : ""),
    },
    plugins: [typescript({ tsconfig: "tsconfig.build.json" })],
  },
];
