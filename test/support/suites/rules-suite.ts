import { expect, test } from "vitest";
import { describeOverrides } from "../../../src/link/settings.js";
import { reportStatus } from "../../../src/link/status.js";
import type { Rig } from "../rig.js";
import { set } from "./uploading-suite.js";

const RECKLESS = `never crash: bumper && motors.left > 0
whenever slow: bumper then motors.left == 0 within 1min
tree main = Drive (left <- bumper ? 90 : 40, right <- bumper ? 90 : 40)`;

const ranged = (range: string) =>
  `param speed = 30 in ${range}\ntree main = Drive (left <- speed, right <- speed)`;

/** Rules and ranges, on either the fake board or the real firmware. */
export function rulesSuite(newRig: () => Rig): void {
  test("a tick that breaks a rule never reaches the wheels, and status counts it", async () => {
    const rig = newRig();
    const rulesLine = async () => /^Rules +(.*)/m.exec(await rig.talk(reportStatus))?.[1];
    await rig.upload(RECKLESS);
    expect(rig.drive().wheels).toEqual([40, 40]);
    expect(await rulesLine()).toBe("none broken since the start");

    const seen = new Set<number>();
    rig.bump();
    for (let ms = 0; ms < 200; ms++) seen.add(rig.board.run(1) && rig.wheels[0]);
    expect([...seen].filter((speed) => speed !== 40)).toEqual([0]);
    expect(rig.bump(false).run(100) && rig.wheels).toEqual([40, 40]);
    await rig.talk((client) => client.stop());
    expect(await rulesLine()).toMatch(/^crash broken (9|10|11) times since the start$/);
    rig.powerCycle();
    expect(await rulesLine(), "a power cycle loses the counts").toBeUndefined();
  });

  test("set refuses a value outside a range, and one stored for another tree is passed over", async () => {
    const rig = newRig();
    await rig.upload(ranged("10..80"));
    await expect(set(rig, { params: ["speed=81"] })).rejects.toThrow(
      "81 is outside the range of `speed`, which is 10 to 80.",
    );
    await set(rig, { params: ["speed=80"] });
    for (const [range, speed] of [
      ["10..79", 30],
      ["10..80", 80],
    ] as const) {
      await rig.upload(ranged(range));
      const { settings, tunable } = await rig.talk((client) => client.readSettings());
      expect(describeOverrides(settings, tunable)[0]).toMatch(
        speed === 30 ? /no effect: 80 is outside/ : /is 80, as stored/,
      );
      expect(rig.powerCycle().drive().wheels).toEqual([speed, speed]);
    }
  });
}
