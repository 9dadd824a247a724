import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeOnEach, MICROBIT, PICO, RP2040 } from "../support/board-kinds.js";
import { espalier } from "../support/command.js";
import { driveAt, testRobotFolder } from "../support/rig.js";
import { serveBoard, serveConsole, type Served } from "../support/serve.js";

function commandsAt(served: Served, cwd: string) {
  onTestFinished(() => served.close());
  return async (...args: string[]) => {
    const { code, stdout, stderr } = await espalier([...args, "--port", served.url], { cwd });
    await served.idle();
    expect(code, stderr).toBe(0);
    return stdout;
  };
}

describeOnEach([RP2040, PICO, MICROBIT], "the built command", (kind) => {
  const robotFolder = testRobotFolder(kind);
  const { leftIn1, leftIn2, rightIn1, rightIn2, trigger, echo, button } = kind.pins;

  test("flashes, drives from the button and the sonar, and keeps an uploaded tree", async () => {
    const board = kind.make().run(kind.bootMs);
    const sonar = board.attachSonar(trigger, echo);
    const run = commandsAt(await serveBoard(board), robotFolder);
    const duties = () =>
      board
        .run(150)
        .measureDuty([leftIn1, leftIn2, rightIn1, rightIn2], 200)
        .map((duty) => Math.round(100 * duty));

    expect(await run("flash")).toMatch(/Flashed and verified[^]*The robot is stopped/);
    expect(board.evaluate("new Date().getFullYear()"), "the clock is left alone").toBeLessThan(
      2001,
    );
    board.powerCycle().run(kind.bootMs);
    expect(duties()).toEqual([0, 0, 0, 0]);
    board.press(button);
    expect(duties()).toEqual([70, 0, 70, 0]);
    sonar.mm = 100;
    expect(duties()).toEqual([0, 50, 0, 50]);

    writeFileSync(join(robotFolder, "second tree.btc"), driveAt(30, -40));
    expect(await run("upload", "second tree.btc")).toMatch(
      /Uploaded and saved[^]*The robot is running/,
    );
    expect(duties()).toEqual([30, 0, 0, 40]);
    expect(board.evaluate('require("Storage").read("espalier.tree0").substr(0,60)')).toContain(
      "code thumb",
    );
    board.powerCycle().run(kind.bootMs).press(button);
    expect(duties()).toEqual([30, 0, 0, 40]);

    expect(await run("stop")).toBe("The robot is stopped.\n");
    expect(duties()).toEqual([0, 0, 0, 0]);
    expect(await run("rollback")).toContain("trees/main.btc");
    expect(await run("set", "--name", "Rover", "--trim-left", "-10", "near=50")).toMatch(
      /Rover[^]*-10[^]*near = 50/,
    );
    expect(await run("start", "--no-motors")).toContain("with the motors off");
    expect(duties()).toEqual([0, 0, 0, 0]);
    await run("start");
    expect(duties()).toEqual([63, 0, 70, 0]);
    expect(await run("status")).toMatch(
      /^Robot +Rover\n[^]*State +running\nTree +trees\/main.btc\n[^]*front +(9\d|10\d) mm/,
    );
    expect(await run("doctor")).toMatch(/front: (9\d|10\d) mm[^]*unconfirmed: they were not tried/);

    expect(await run("doctor", "--wheels-lifted")).toMatch(/unconfirmed: nobody said[^\n]*\n$/);

    await run("flash");
    expect([board.watchdogResets, ...duties()]).toEqual([0, 0, 0, 0, 0]);
  });
});

const anyRobot = testRobotFolder();

test.each(["upload", "flash"])("`%s` fails on a port that never answers", async (command) => {
  const served = await serveConsole(
    (client) => new Promise((end) => client.resume().on("close", end)),
  );
  onTestFinished(() => served.close());
  const { code, stderr } = await espalier([command, "--port", served.url], { cwd: anyRobot });
  expect([code, stderr]).toEqual([1, expect.stringContaining("opened, but no Espruino answers")]);
});
