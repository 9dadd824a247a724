import { expect, test } from "vitest";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

const files = {
  "good.btc": "tree main = Sequence { front > 200  Drive (left <- 1, right <- 1) }\n",
  "bad.btc": "tree main = Sequence {\n\tfornt < 200\n\tFly\n}\n",
};

test("check shows each error under its source line, goes on to other files, and exits 1", async () => {
  const { code, stdout } = await espalier(["check", "gone.btc", "bad.btc"], {
    cwd: folderWith(files),
  });
  expect(code).toBe(1);
  expect(stdout).toContain(
    "bad.btc:2:2: error: unknown variable `fornt`\n  | \tfornt < 200\n  | \t^^^^^\n  Did you mean `front`?",
  );
  expect(stdout).toMatch(/^gone\.btc:1:1: error: [^]*Checked 2 files: 3 errors, no warnings\.\n$/);
});

test("warnings alone exit 0, and --json gives them to tools", async () => {
  const { code, stdout } = await espalier(["check", "--json", "good.btc"], {
    cwd: folderWith(files),
  });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject([
    { file: "good.btc", line: 1, column: 24, severity: "warning", code: "never-again" },
  ]);
});
