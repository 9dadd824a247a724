import { expect, test } from "vitest";
import { defineDevice } from "../../src/index.js";
import { reportStatus } from "../../src/link/status.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { resolveProject } from "../../src/node/project.js";
import { defaultConfig } from "../../src/robot/project.js";
import { FAKE } from "../support/board-kinds.js";
import { folderWith } from "../support/folders.js";
import { driveAt, Rig } from "../support/rig.js";

test("each device has a state of its own, which may hold `readings`", async () => {
  const root = folderWith({
    "board.ts": `interface State { readings: Int32Array; place?: number }
      export function open(readings: Int32Array): State { return { readings }; }
      export function claim(state: State, place: number): void {
        if (state.place === undefined) state.place = place;
        state.readings[state.place] = 7;
      }`,
  });
  const probe = defineDevice({
    noun: "probe",
    config: {},
    needs: () => [],
    channels: ({ name }) => [{ name, direction: "in", type: "int", min: 0, max: 9 }],
    code({ name }, { load, once, readings, placeOf }) {
      const board = load<any>("board.ts");
      return { sense: board.claim(once(board.open(readings)), placeOf(name)) };
    },
  });
  const devices = { one: probe({}), two: probe({}) };
  const project = resolveProject({ ...defaultConfig(), emitter: "js", devices }, { root });
  const rig = await new Rig(FAKE, project, await buildFirmware(project)).boot().flash(driveAt(0));
  expect(await rig.powerCycle().talk(reportStatus)).toMatch(/one +7\ntwo +7/);
});
