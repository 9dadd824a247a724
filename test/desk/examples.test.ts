import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { loadProject } from "../../src/node/project.js";
import { buildTree } from "../../src/robot/built-tree.js";
import { poolDemands } from "../../src/robot/fit.js";
import { checkWiring } from "../../src/robot/wiring/check.js";

const EXAMPLES = readdirSync("trees").filter((name) => existsSync(`trees/${name}/main.btc`));

test.each(EXAMPLES)("the example %s has no warnings, and fits its robot", async (name) => {
  const project = await loadProject({ from: `trees/${name}` });
  const tree = buildTree(project);
  expect(tree.compiled.warnings).toEqual([]);
  expect(tree.image.emitter).toBe("thumb");
  for (const { what, needed, available } of poolDemands(tree, project.config.pools)) {
    expect(needed, what).toBeLessThanOrEqual(available);
  }
  expect(() => checkWiring(project)).not.toThrow();
});
