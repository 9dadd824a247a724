import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changeSettings, describeSettings } from "../../src/link/settings.js";
import { replay } from "../../src/node/desk/recordings.js";
import { RP2040 } from "../support/board-kinds.js";
import { describeOnRp2040 } from "../support/suites/firmware-suites.js";
import { Watcher } from "../support/monitoring.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";

const TREE = `param __proto__ = 10
param constructor = 20
param toString = true
tree main = ReactiveSequence {
    hasOwnProperty (constructor <- constructor, toString -> passed)
    toLocaleString = toString && !valueOf
    Drive (left <- __proto__, right <- toLocaleString ? passed : 0)
}`;
const LEAF = `
export const hasOwnProperty = action({
  inputs: { constructor: int() },
  outputs: { toString: int() },
  tick({ inputs, outputs }) {
    outputs.toString(inputs.constructor);
    return SUCCESS;
  },
});`;

const folder = testRobotFolder();
const config = join(folder, "espalier.config.ts");
const renamed = readFileSync(config, "utf8").replace("bumper", "valueOf");
writeFileSync(config, renamed.replace("lamp", "toLocaleString"));
writeFileSync(join(folder, "trees/main.btc"), "tree main = Stop");
appendFileSync(join(folder, "leaves.ts"), LEAF);

describeOnRp2040("names that every object has", () => {
  test("can be uploaded, stored, set and replayed", async () => {
    const rig = (await flashedRigs(RP2040, folder))();
    await rig.upload(TREE);
    expect(rig.drive().wheels).toEqual([10, 20]);

    const stored = await rig.talk(async (client) => {
      const { settings, tunable } = await client.readSettings();
      const params = ["__proto__=30", "constructor=40"];
      await client.writeSettings(changeSettings(settings, tunable, { params }));
      return describeSettings((await client.readSettings()).settings);
    });
    expect(stored).toEqual(["__proto__ = 30", "constructor = 40"]);
    expect(rig.powerCycle().drive().wheels).toEqual([30, 40]);

    const watcher = await (await Watcher.attach(rig)).watch(100);
    await watcher.monitor.obey("__proto__=50");
    await watcher.watch(200);
    expect([rig.wheels, watcher.value("__proto__")]).toEqual([[50, 40], 50]);
    expect((await replay(...watcher.save(TREE))).parting).toBeUndefined();
  });
});
