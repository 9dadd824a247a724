import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { compileFile } from "../../src/compiler/compile.js";
import { emit } from "../../src/compiler/emit.js";
import { loadProject } from "../../src/project/project.js";
import { checkWiring } from "../../src/project/wiring-check.js";

const EXAMPLES = readdirSync("trees").filter((name) => existsSync(`trees/${name}/main.btc`));

test.each(EXAMPLES)("the example %s has no warnings, and fits its robot", async (name) => {
  const project = await loadProject({ from: `trees/${name}` });
  const { tree, pools } = project.config;
  const compiled = compileFile(tree, project.shape, { pools });
  expect(compiled.warnings).toEqual([]);
  expect(emit(compiled, "thumb").code.length).toBeLessThanOrEqual(pools.code);
  expect(() => checkWiring(project)).not.toThrow();
});
