import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";
import { espruinoRules } from "./scripts/espruino-rules.mjs";
import { layers } from "./scripts/layers-rule.mjs";
import { noCycle } from "./scripts/no-cycle-rule.mjs";

const runtimeConstants = [
  "src/runtime/abi",
  "src/runtime/leaf",
  "src/runtime/robot",
  "src/runtime/protocol",
];

/** A folder may import only from those before it, types included. */
const order = [
  ...[
    "base",
    "runtime",
    "ir",
    "backends",
    "language",
    "compiler",
    "chips",
    "world",
    "prover",
    "devices",
  ].map((name) => `src/${name}/`),
  "boards/",
  ...[
    "robot/",
    "desk/",
    "link/",
    "firmware/",
    "editing/",
    "views/",
    "index",
    "node/",
    "lsp/",
    "cli/",
    "studio/",
  ].map((name) => `src/${name}`),
];

/** Folders that may import less than that. */
const narrowed = {
  "src/runtime/": { onBoard: true, from: [] },
  "src/ir/": { from: ["src/base/", ...runtimeConstants] },
  "src/backends/": { from: ["src/ir/"] },
  "src/language/": { from: ["src/base/", "src/runtime/leaf"] },
  "src/compiler/": {
    from: ["src/base/", "src/ir/", "src/backends/", "src/language/", ...runtimeConstants],
  },
  "src/chips/": { from: ["src/ir/", "src/runtime/protocol"] },
  "src/world/": { from: ["src/base/"] },
  "src/prover/": { from: ["src/ir/", "src/compiler/", "src/world/random", ...runtimeConstants] },
  "src/studio/": { from: order.slice(0, order.indexOf("src/node/")) },
};

const mayImport = Object.fromEntries(
  order.map((folder, place) => [folder, narrowed[folder] ?? { from: order.slice(0, place) }]),
);

const deviceBoardCode = "src/devices/*/board.ts";

export default defineConfig(
  { ignores: ["**/dist/", "**/.espalier/", "test/fixtures/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    plugins: { espalier: { rules: { layers, "no-cycle": noCycle } } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-duplicate-enum-values": "off",
      "espalier/layers": ["error", mayImport],
      "espalier/no-cycle": "error",
      "@typescript-eslint/consistent-type-imports": ["error", { disallowTypeAnnotations: false }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  {
    files: ["src/cli/**", "src/node/**"],
    rules: {
      "no-restricted-globals": [
        "error",
        { name: "console", message: "Import it from node/console.js, which makes text printable." },
      ],
    },
  },
  { files: ["test/**", "types/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  { files: ["types/**"], rules: { "no-var": "off" } },
  { files: ["src/runtime/**", deviceBoardCode], rules: espruinoRules },
  {
    files: [deviceBoardCode],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "^(?!\\.\\./\\.\\./runtime/)",
              message: "Board code may import only the runtime.",
            },
          ],
        },
      ],
    },
  },
);
