import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { RELEASE } from "../../src/base/version.js";
import { packagePath } from "../../src/node/package-path.js";

test("no folder of code but cli/ has over 20 files side by side", () => {
  const entries = ["src", "test", "bench", "boards", "scripts"].flatMap((top) =>
    readdirSync(packagePath(top), { recursive: true, withFileTypes: true }),
  );
  const counts = new Map();
  for (const { parentPath } of entries.filter((entry) => entry.isFile())) {
    counts.set(parentPath, (counts.get(parentPath) ?? 0) + 1);
  }
  const crowded = [...counts].filter(([, count]) => count > 20).map(([folder]) => folder);
  expect(crowded).toEqual([packagePath("src", "cli")]);
});

test("the portable core knows the package's version", () => {
  expect(RELEASE).toBe(JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version);
});
