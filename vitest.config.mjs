import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (file) => fileURLToPath(new URL(`src/${file}.ts`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^espalier$/, replacement: source("index") },
      { find: /^espalier\/tree$/, replacement: source("tree") },
      { find: /^espalier\/testing$/, replacement: source("testing") },
    ],
  },
  test: {
    // By default one core is left idle, which on a machine with two doubles the time.
    maxWorkers: availableParallelism(),
    projects: [
      {
        extends: true,
        test: {
          name: "host",
          include: ["test/**/*.test.ts", "trees/**/*.test.ts"],
          exclude: ["test/firmware/**", "test/walk/**", "test/fixtures/**"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          name: "firmware",
          include: ["test/firmware/**/*.test.ts"],
          setupFiles: ["test/firmware/seed-random.ts"],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      {
        extends: true,
        test: {
          name: "walk",
          include: ["test/walk/**/*.test.ts"],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
