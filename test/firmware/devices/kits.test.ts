import { expect, onTestFinished, test } from "vitest";
import { loadProject } from "../../../src/node/project.js";
import {
  describeOnEach,
  MICROBIT,
  PICO,
  RP2040,
  type RealKind,
} from "../../support/board-kinds.js";
import { attachI2c } from "../../support/boards/i2c.js";
import { espalier } from "../../support/command.js";
import { folderWith } from "../../support/folders.js";
import { Lsm6dso } from "../../support/i2c-chips/gyros.js";
import { MaqueenChip } from "../../support/i2c-chips/maqueen.js";
import { serveBoard } from "../../support/serve.js";
import { attachWheels } from "../../support/wheeled-robot.js";

/** `wire` gives the board the kit's parts. The robot is then flashed, and switched on with no cable. */
async function newKit<Parts>(kit: string, kind: RealKind, wire: (board, project) => Parts) {
  const cwd = folderWith();
  await espalier(["init", "--kit", kit], { cwd });
  const project = await loadProject({ from: cwd });
  const { sonars, button } = project.config;
  const board = kind.make().run(kind.bootMs);
  const sonar = board.attachSonar(sonars.front.trigger, sonars.front.echo, 2000);
  const parts = wire(board, project);
  const served = await serveBoard(board);
  onTestFinished(() => served.close());
  const { code, stderr } = await espalier(["flash", "--port", served.url], { cwd });
  expect(code, stderr).toBe(0);
  await served.idle();
  board.powerCycle({ usb: false }).run(kind.bootMs + 2000);
  const press = () => board.press(button!.pin, 100, kind === PICO);
  return { board, project, sonar, press, ...parts };
}

describeOnEach([RP2040], "a new XRP", (kind) => {
  test("drives a side and a corner by its gyro, backs from a wall, and stops", async () => {
    const { board, sonar, press, pose } = await newKit("xrp", kind, (board, project) => {
      const wheels = attachWheels(board, project, [{ deadBand: 0.1 }, { lagMs: 110 }]);
      // The floor turns the robot a tenth less than its wheels think, and only the gyro can tell.
      const gyro = new Lsm6dso(board).powerUp();
      gyro.rateAt = () => 0.9 * wheels.degreesPerSecond;
      attachI2c(board, "D19", "D18", new Map([[gyro.address, gyro]]));
      return { pose: wheels.pose };
    });
    expect(pose).toEqual({ x: 0, y: 0, degrees: 0 });
    press();
    board.runUntil(() => pose.y > 200, 8000, 20);
    expect(0.9 * pose.degrees).toBeCloseTo(90, -0.5);
    expect(pose.x + 200 * Math.tan(Math.PI / 18)).toBeCloseTo(500, -1.2);
    sonar.mm = 150;
    board.runUntil(() => pose.y < 190, 1500, 20);
    press();
    expect(["D7", "D15"].map((pin) => board.duty(pin))).toEqual([0, 0]);
  });
});

describeOnEach([MICROBIT], "a new Maqueen", (kind) => {
  test("follows a line, hoots at a wall, and stops", async () => {
    const { board, sonar, press, chip } = await newKit("maqueen", kind, (board) => {
      const chip = new MaqueenChip();
      attachI2c(board, "D19", "D20", new Map([[chip.address, chip]]));
      board.setInput("D13", false).setInput("D14", false);
      return { chip };
    });
    expect(chip.history.flat().filter(Boolean)).toEqual([]);
    press();
    expect(chip.wheels).toEqual([40, 40]);
    board.setInput("D14", true).run(60);
    expect(chip.wheels).toEqual([0, 80]);
    sonar.mm = 100;
    board.run(150);
    expect([...chip.wheels, board.level("D12")]).toEqual([-40, -40, true]);
    expect(board.frequency("D0")).toBeCloseTo(880, -1);
    press();
    expect([...chip.wheels, board.duty("D0"), board.level("D12")]).toEqual([0, 0, 0, false]);
  });
});

describeOnEach([PICO], "a new car", (kind) => {
  test("cruises, looks both ways at a wall, turns to the open side, and stops", async () => {
    const { board, sonar, press, models } = await newKit("car", kind, (board, project) => ({
      models: attachWheels(board, project).models,
    }));
    const wheels = () => models.map(({ duty }) => Math.round(100 * duty()) + 0).join();
    const looksRight = () => board.duty("B3") < 1.3 / 20;
    expect(wheels()).toBe("0,0");
    press();
    expect(wheels()).toBe("50,50");
    board.runUntil(() => ((sonar.mm = looksRight() ? 1500 : 200), wheels() === "50,-50"), 5000, 10);
    press();
    expect(wheels()).toBe("0,0");
  });
});
