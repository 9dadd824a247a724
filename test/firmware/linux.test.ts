import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { espalier } from "../support/command.js";
import { describeOnLinuxEspruino } from "../support/firmware-suites.js";
import { folderWith } from "../support/folders.js";
import { CONSOLE_RETRIES, LinuxEspruino } from "../support/linux-espruino.js";
import { testRobotFolder } from "../support/rig.js";
import type { Served } from "../support/serve.js";

async function askOverTcp(served: Served) {
  const client = connect(Number(new URL(served.url).port), "127.0.0.1");
  client.write("\x10print(6*7)\n");
  let reply = "";
  while (!reply.includes("42")) reply += (await once(client, "data"))[0];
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
  test(
    "keeps Storage over a power cycle, and serves its console",
    { retry: CONSOLE_RETRIES },
    async () => {
      const espruino = new LinuxEspruino();
      onTestFinished(() => espruino.close());
      await espruino.evaluate(`require("Storage").write(".bootcde", "var booted = 7")`);
      await espruino.powerCycle();
      expect(await espruino.evaluate("booted")).toBe(7);
      expect(await espruino.evaluate(`"${"x".repeat(2000)}".length`)).toBe(2000);
      expect(await askOverTcp(await espruino.serve())).toContain("42");
    },
  );
});

describeOnLinuxEspruino("the built command, with the Linux interpreter", () => {
  test(
    "flashes the same firmware, and runs a JavaScript image from it",
    { retry: CONSOLE_RETRIES },
    async () => {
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
      const espruino = new LinuxEspruino();
      const run = commandsAt(await espruino.serve(), cwd);
      onTestFinished(() => espruino.close());

      await run("flash");
      await run("start");
      expect(await run("status")).toMatch(/Motors +left 70, right 70/);
      await run("upload", "second.btc");
      await espruino.powerCycle();
      await run("start");
      expect(await run("status")).toMatch(/Tree +second.btc\n[^]*Motors +left 45, right 45/);
    },
  );
});
