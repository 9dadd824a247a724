import { expect, test } from "vitest";
import { replay } from "../../../src/node/desk/recordings.js";
import { loadProject } from "../../../src/node/project.js";
import { describeOnEach, PICO, RP2040 } from "../../support/board-kinds.js";
import { leaveFree, WANDERER, Watcher } from "../../support/monitoring.js";
import { flashedRigs, testRobotFolder } from "../../support/rig.js";

describeOnEach([RP2040, PICO], "a robot with no black box", (kind) => {
  const folder = testRobotFolder(kind);

  test("is monitored with the least memory that is asked for, and loses none by it", async () => {
    const { config } = await loadProject({ from: folder });
    const rig = (await flashedRigs(kind, folder, { pools: { ...config.pools, log: 0 } }))();
    await rig.upload(WANDERER);
    await leaveFree(rig, 6000);
    const refusal = await Watcher.attach(rig).catch((error) => error.message);
    await leaveFree(rig, Number(/needs (\d+) bytes/.exec(refusal)![1]) + 100);

    const watcher = await (await Watcher.attach(rig.drive())).watchAnAdventure();
    await watcher.monitor.obey("stop");
    expect(rig.motorsLow).toBe(true);
    const { ticks, parting } = await replay(...watcher.save(WANDERER));
    expect([ticks.length > 80, parting]).toEqual([true, undefined]);
    expect(ticks.map(({ motors }) => motors.left)).toContain(-50);

    // This has no room beside the loan.
    await rig.upload(WANDERER.replace("300", "310"));
    await rig.talk((client) => client.run("ballast=0"));
    await Watcher.attach(rig);

    const giveBack = () =>
      rig.talk(async (client) => {
        await client.run("$L.giveBack()");
        return client.run<number>("return process.memory().usage");
      });
    const afterFirst = await giveBack();
    await (await Watcher.attach(rig)).watch(200);
    // The link keeps its last reply and checksum, whose sizes vary.
    expect((await giveBack()) - afterFirst).toBeLessThan(3);
    rig.sonar.mm = 1000;
    expect(rig.drive().board.run(300) && rig.wheels).toEqual([50, 50]);
    expect(await rig.status()).toMatchObject({ fault: undefined });
  });
});
