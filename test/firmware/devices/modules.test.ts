import { expect, test } from "vitest";
import { builtInModules } from "../../../src/chips/builds.js";
import { reachBoard } from "../../../src/link/flash/flash.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import { configuredRig } from "../../support/configured-rig.js";
import { moduleServer } from "../../device/module-server.js";
import { Rig } from "../../support/rig.js";

/** It has what would go wrong if it were lowered, tokenised, squeezed or pasted as it is. */
const PACE = `/* Pace, © nobody */
const scale = require("Scale");
class Pace {
  constructor(base) { this.base = base; if (base) return; }
  speed() { return scale(this.base) + "$&°".length + \`\${0b11}\`.length }
}
exports.connect = (base) => new Pace(base) // and no end of line`;

const FILES = {
  "modules/Scale.js": 'exports = (n) => n * require("Factor").n;',
  "robot.ts": `const pace = require("Pace");
    export default () => ({ pace: pace.connect(require("Saved").base) });`,
  "leaves.ts": `import { action, RUNNING } from "espalier";
    export const Go = action({ drives: true, tick({ robot, drive }: any) {
      drive(robot.pace.speed(), 20);
      return RUNNING;
    } });`,
};

describeOnEach([RP2040, onBattery(PICO), MICROBIT], "Espruino's modules", (kind) => {
  test("run after a power cycle, and one that the board lacks costs it nothing", async () => {
    const server = await moduleServer({ "Pace.js": PACE, "Factor.min.js": "exports.n=3" });
    const modules = { from: [server.url], onBoard: ["Saved"] };
    const rig = await configuredRig(kind, { modules }, FILES);
    server.close();
    const { console } = await reachBoard(rig.port(), rig.project);
    await console.evaluate('require("Storage").write("Saved","exports.base=12")');
    const real = (await console.evaluate<string>("process.env.MODULES")).split(",");
    await console.port.close();
    await rig.flash("tree main = Go");
    expect(rig.powerCycle().drive().wheels).toEqual([40, 20]);

    const firmware = { ...rig.firmware, modulesOnBoard: ["Storage", "tv"] };
    const next = new Rig(kind, rig.project, firmware, rig.press().board.saveFlash()).boot();
    await expect(next.flash("tree main = Stop")).rejects.toThrow(/`tv`, which.*Nothing was/);
    expect(next.powerCycle().drive().wheels).toEqual([40, 20]);

    // The micro:bit's may be built without TensorFlow, which its source lists.
    const listed = [...builtInModules(rig.project.board)].filter((name) => name !== "tensorflow");
    expect(real.filter((name) => name !== "tensorflow").sort()).toEqual(listed.sort());
  });
});
