import { spawn } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../src/node/package-path.js";
import { finished } from "../support/command.js";
import { FakeEspruino } from "../support/fake-espruino.js";
import { serveBoard, type Served } from "../support/serve.js";

// A new user's first ten minutes, outside the checkout. Only the installs use the registry.

const scratch = mkdtempSync(join(tmpdir(), "espalier-walk-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Without what npm and vitest set for this run, which would lead a child back to the checkout. */
const environment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST)/.test(name)),
  ),
  PATH: process.env.PATH!.replace(/[^:;]*node_modules.\.bin[:;]/g, ""),
  NO_COLOR: "1",
};

async function shell(command: string, cwd: string, env = {}): Promise<string> {
  const child = spawn(command, {
    shell: true,
    cwd,
    env: { ...environment, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const { code, stdout, stderr } = await finished(child);
  if (code !== 0) throw new Error(`\`${command}\` exited ${code}:\n${stdout}${stderr}`);
  return stdout;
}

async function tarball(): Promise<string> {
  const output = await shell(`npm pack --silent --pack-destination "${scratch}"`, packagePath());
  return join(scratch, output.trim());
}

/** A repository of the checkout as it stands, with nothing built. */
async function gitUrl(): Promise<string> {
  const repository = join(scratch, "repository");
  const filter = (path: string) => !["node_modules", "dist", ".git"].includes(basename(path));
  cpSync(packagePath(), repository, { recursive: true, filter });
  const author = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
  await shell(`git init -q && git add -A && git ${author} commit -qm Walk`, repository);
  return `git+${pathToFileURL(repository)}`;
}

describe.each([
  ["a tarball", tarball],
  ["a git URL", gitUrl],
])("installed from %s", (way, source) => {
  const folder = join(scratch, way, "my robot");
  const connections = join(scratch, way, "connections");
  const board = new FakeEspruino({ board: "ESP32" });
  const wheels = () => ["D18", "D19", "D21", "D22"].map((pin) => Math.round(100 * board.duty(pin)));
  let served: Served;

  const offline = (command: string, cwd = folder) =>
    shell(command, cwd, {
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
      CONNECTION_LOG: connections,
      NODE_OPTIONS: `--require ${JSON.stringify(packagePath("test/walk/log-connections.cjs"))}`,
    });
  const espalier = (args: string, cwd?: string) => offline(`npx --no -- espalier ${args}`, cwd);

  beforeAll(async () => {
    mkdirSync(folder, { recursive: true });
    await shell(`npm install --prefer-offline --no-audit --prefix . "${await source()}"`, folder);
    await espalier("init . --board esp32");
    board.attachSonar("D4", "D34", 1000);
    served = await serveBoard(board);
    return () => served.close();
  });

  test("neither optional peer comes with it, and all of it loads without them", async () => {
    for (const name of ["vitest", "espruino"]) {
      expect(existsSync(join(folder, "node_modules", name)), name).toBe(false);
    }
    const command = join(folder, "node_modules/espalier/dist/command");
    const modules = readdirSync(command)
      .filter((name) => name.endsWith(".cjs") && name !== "main.cjs")
      .map((name) => pathToFileURL(join(command, name)).href)
      .concat("espalier", "espalier/tree", "espalier/testing");
    const probe = `for (const name of ${JSON.stringify(modules)}) await import(name);`;
    writeFileSync(join(folder, "load.mjs"), `${probe} console.log("loaded");`);
    expect(await offline("node load.mjs")).toBe("loaded\n");
  });

  test("the new project passes its check and the simulator", async () => {
    expect(await offline("npm run check")).not.toMatch(/: (error|warning):/);
    const report = JSON.parse(await espalier("sim --json --seconds 20"));
    expect(report.collisions).toBe(0);
    expect(report.distanceMm).toBeGreaterThan(2000);
  });

  test("it builds and flashes, drives at the button, and follows an upload", async () => {
    expect(await espalier("build")).toContain("bytes");
    await espalier(`flash --port ${served.url}`);
    await served.idle();
    expect(board.powerCycle().run(500) && wheels()).toEqual([0, 0, 0, 0]);
    expect(board.press("D32").run(200) && wheels()).toEqual([70, 0, 70, 0]);

    writeFileSync(
      join(folder, "trees/on the spot.btc"),
      "tree main = Drive (left <- 40, right <- -40)",
    );
    await espalier(`upload "trees/on the spot.btc" --port ${served.url}`);
    await served.idle();
    expect(board.run(100) && wheels()).toEqual([40, 0, 0, 40]);
  });

  test("a project's own install brings vitest, and its tests pass", async () => {
    const early = join(folder, "..", "early robot");
    await espalier('init "../early robot"');
    for (const project of [early, folder]) {
      await shell("npm install --prefer-offline --no-audit", project);
      expect(await offline("npm test", project)).toMatch(/Tests +2 passed/);
    }
  });

  test("a project made elsewhere then works at once, and neither asks for Espalier by name", async () => {
    const other = join(folder, "..", "other robot");
    await espalier('init "../other robot" --board pico');
    expect(await offline("npm test", other)).toMatch(/Tests +2 passed/);
    expect(await espalier("build", other)).toContain("Thumb");
    for (const project of [folder, other]) {
      const manifest = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));
      expect({ ...manifest.dependencies, ...manifest.devDependencies }.espalier).toMatch(
        /^(file:|git\+)/,
      );
    }
  });

  test("the types resolve, and catch a mistake", async () => {
    const lines = [
      'import { defineConfig } from "espalier";',
      'export * as testing from "espalier/testing";',
      'export * as tree from "espalier/tree";',
      "// @ts-expect-error",
      'defineConfig({ board: "pico" });',
    ];
    writeFileSync(join(folder, "surface.ts"), lines.join("\n"));
    expect(await offline("npx --no -- tsc")).toBe("");
  });

  test("nothing internal can be imported, and nothing native was needed but serialport", async () => {
    const paths = ["dist/cli.js", "dist/index.js", "src/index.ts", "src/runtime/machine.ts"];
    const probe = `for (const path of ${JSON.stringify(paths)}) await import("espalier/" + path).catch((error) => console.log(error.code));`;
    writeFileSync(join(folder, "probe.mjs"), probe);
    expect(await offline("node probe.mjs")).toBe(
      "ERR_PACKAGE_PATH_NOT_EXPORTED\n".repeat(paths.length),
    );
    expect(existsSync(join(folder, "node_modules/@abandonware"))).toBe(false);
  });

  test("all that connected to nothing but the board", () => {
    const addresses = new Set(readFileSync(connections, "utf8").trim().split("\n"));
    expect([...addresses]).toEqual([new URL(served.url).host]);
  });
});

test("a project made from a clone passes its tests at once, with no download", async () => {
  const env = { npm_config_offline: "true" };
  await shell(`node "${packagePath("dist/cli.js")}" init "from a clone"`, scratch, env);
  expect(await shell("npm test", join(scratch, "from a clone"), env)).toMatch(/Tests +2 passed/);
});
