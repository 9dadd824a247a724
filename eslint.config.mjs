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

/** What each folder may import besides itself, types included. */
const mayImport = {
  "src/base/": { from: [] },
  "src/runtime/": { onBoard: true, from: [] },
  "src/drivers/": { onBoard: true, from: ["src/runtime/"] },
  "src/ir/": { from: ["src/base/", ...runtimeConstants] },
  "src/backends/": { from: ["src/ir/"] },
  "src/language/": { from: ["src/base/", "src/runtime/leaf"] },
  "src/compiler/": {
    from: ["src/base/", "src/ir/", "src/backends/", "src/language/", ...runtimeConstants],
  },
  "src/chips/": { from: [] },
  "src/world/": { from: [] },
  "src/node/": { from: ["src/base/", "src/language/"] },
  "src/project/": {
    from: [
      "src/index",
      "src/base/",
      "src/language/",
      "src/node/",
      "src/compiler/shape",
      "src/chips/",
      "boards/",
      ...runtimeConstants,
    ],
  },
  "src/viewer/": {
    from: ["src/base/", "src/compiler/tree-map", "src/world/", "src/project/package-path"],
  },
  "src/desk/": {
    from: [
      "src/ir/",
      "src/backends/",
      "src/world/",
      "src/base/",
      "src/language/",
      "src/node/",
      "src/compiler/",
      "src/project/",
      "src/runtime/",
      "src/viewer/",
      "src/drivers/sonar-filter",
    ],
  },
  "src/device/monitor/": {
    from: [
      "src/base/",
      "src/language/",
      "src/node/",
      "src/compiler/",
      "src/project/",
      "src/device/",
      "src/desk/",
      "src/viewer/",
      ...runtimeConstants,
    ],
  },
  "src/device/": {
    from: [
      "src/base/",
      "src/language/",
      "src/node/",
      "src/compiler/",
      "src/chips/",
      "src/project/",
      ...runtimeConstants,
    ],
  },
  "src/cli/": {
    from: [
      "src/base/",
      "src/language/",
      "src/node/",
      "src/compiler/",
      "src/project/",
      "src/desk/",
      "src/device/",
      "src/viewer/",
    ],
  },
  "boards/": { from: ["src/project/board.js"] },
};

export default defineConfig(
  { ignores: ["dist/", "**/.espalier/", "test/fixtures/"] },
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
  { files: ["test/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  { files: ["src/runtime/**", "src/drivers/**"], rules: espruinoRules },
);
