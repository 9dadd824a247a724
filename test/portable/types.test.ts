import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../../src/node/package-path.js";

// One library that asks for Node's types would give them to every file.
test("the portable folders are checked without Node's types", () => {
  const tsc = packagePath("node_modules", "typescript", "bin", "tsc");
  const args = [tsc, "--listFilesOnly", "--project", packagePath("tsconfig.portable.json")];
  const files = execFileSync(process.execPath, args, { encoding: "utf8" });
  expect(files).toContain("src/compiler/compile.ts");
  expect(files).not.toContain("@types/node");
});
