import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "espalier-firmware-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs the Pico's own tests on a machine that has no C compiler, and no firmware for 2v25. */
function runSuites(required: string) {
  writeFileSync(join(folder, "pico.bin"), "");
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "test/firmware/harness/pico.test.ts"];
  const { status, stdout, stderr } = spawnSync(process.execPath, vitest, {
    encoding: "utf8",
    env: {
      ...process.env,
      CC: "no-such-cc",
      ESPALIER_FIRMWARE_DIR: folder,
      ESPALIER_REQUIRE_FIRMWARE: required,
    },
  });
  return { status, output: stdout + stderr };
}

const REASONS = ["there is no C compiler called no-such-cc", "there is no pico-2v25.bin in"];

test("a suite that cannot run is skipped, with the reason", () => {
  const { status, output } = runSuites("");
  for (const reason of REASONS) expect(output).toContain(`": ${reason}`);
  expect(status).toBe(0);
});

test("ESPALIER_REQUIRE_FIRMWARE=1 makes it fail, with the reason", () => {
  const { status, output } = runSuites("1");
  for (const reason of REASONS) expect(output).toContain(`is set, but ${reason}`);
  expect(status).toBe(1);
});
