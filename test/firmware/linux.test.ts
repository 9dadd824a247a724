import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { openPort } from "../../src/node/serial/open-port.js";
import { espalier } from "../support/command.js";
import { describeOnLinuxEspruino } from "../support/suites/firmware-suites.js";
import { folderWith } from "../support/folders.js";
import { LinuxEspruino } from "../support/linux/espruino.js";
import { testRobotFolder } from "../support/rig.js";
import type { Served } from "../support/serve.js";

function started(): LinuxEspruino {
  const espruino = new LinuxEspruino();
  onTestFinished(() => espruino.close());
  return espruino;
}

async function askOverTcp(served: Served) {
  const client = connect(Number(new URL(served.url).port), "127.0.0.1");
  client.write("\x10print(6*7)\n");
  let reply = "";
  const signal = AbortSignal.timeout(10_000);
  while (!reply.includes("42")) reply += (await once(client, "data", { signal }))[0];
  await served.close();
  return reply;
}

function commandsAt(served: Served, cwd: string) {
  onTestFinished(() => served.close());
  return async (...args: string[]) => {
    const { code, stdout, stderr } = await espalier([...args, "--port", served.url], { cwd });
    await served.idle();
    expect(code, stderr).toBe(0);
    return stdout;
  };
}

const robotFolder = testRobotFolder();

describeOnLinuxEspruino("Espruino's Linux build", () => {
  test("keeps Storage over a power cycle, and serves its console", async () => {
    const espruino = started();
    await espruino.evaluate(`require("Storage").write(".bootcde", "var booted = 7")`);
    await espruino.powerCycle();
    expect(await espruino.evaluate("booted")).toBe(7);
    expect(await espruino.evaluate(`"${"x".repeat(2000)}".length`)).toBe(2000);
    expect(await askOverTcp(await espruino.serve())).toContain("42");
  });

  test("takes a flood of input whole and in order", async () => {
    const espruino = started();
    const lines = Array.from({ length: 400 }, (_, i) => String(i).padEnd(500, "abcdefg"));
    espruino.write("\x10var sums=[]\n");
    for (const line of lines) espruino.write(`\x10sums.push(E.CRC32("${line}"))\n`);
    expect(await espruino.evaluate("sums")).toEqual(lines.map((line) => crc32(line)));
  });

  test.each(["reset()", "load()", 'load("other")'])("still listens after %s", async (restart) => {
    const espruino = started();
    await espruino.evaluate(`require("Storage").write("other", "1"); var old = 1; ${restart}`);
    expect(await espruino.evaluate("typeof old")).toBe("undefined");
  });

  test("outlives Ctrl-D and Ctrl-C, which clears the line", async () => {
    const espruino = started();
    espruino.write("\x04[unclosed\n\x03");
    expect(await espruino.evaluate("1")).toBe(1);
    for (const answer of [2, 3]) {
      espruino.write("\x03");
      expect(await espruino.evaluate(`${answer}`)).toBe(answer);
    }
  });

  test("fails, and does not wait for ever, when no answer can come", async () => {
    await expect(started().evaluate("while (1);", 200)).rejects.toThrow("no answer in 200 ms");
    const deaf = started();
    await deaf.evaluate("clearTimeout()");
    await expect(deaf.evaluate("1")).rejects.toThrow("has exited");

    const served = await deaf.serve(200);
    onTestFinished(() => served.close());
    const port = await openPort(served.url, 115200);
    await expect(port.read(10_000)).rejects.toThrow("Lost the connection");
  });
});

describeOnLinuxEspruino("the built command, with the Linux interpreter", () => {
  test("flashes the same firmware, and runs a JavaScript image from it", async () => {
    const config = readFileSync(join(robotFolder, "espalier.config.ts"), "utf8")
      .replace(
        '"rp2040",',
        '{ like: "rp2040", name: "Linux build", espruinoIds: ["LINUX"] }, emitter: "js",',
      )
      .replace("echoVolts: 3.3", "echoVolts: 3.3, optional: true");
    const copy = (name: string) => [name, readFileSync(join(robotFolder, name))];
    const files = Object.fromEntries(["leaves.ts", "robot.ts", "trees/main.btc"].map(copy));
    const second = "tree main = Sequence { front.dead\n Cruise (speed <- 45, since -> since) }";
    const cwd = folderWith({ ...files, "espalier.config.ts": config, "second.btc": second });
    const espruino = started();
    const run = commandsAt(await espruino.serve(), cwd);

    await run("flash");
    await run("start");
    expect(await run("status")).toMatch(/Motors +left 70, right 70/);
    await run("upload", "second.btc");
    await espruino.powerCycle();
    await run("start");
    expect(await run("status")).toMatch(/Tree +second.btc\n[^]*Motors +left 45, right 45/);
  });
});
