import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { flashBoard, reachBoard } from "../../src/link/flash/flash.js";
import { uploadTree } from "../../src/link/upload.js";
import { Op } from "../../src/runtime/protocol.js";
import { CutShort } from "../../src/studio/connect/session/line.js";
import { Session } from "../../src/studio/connect/session/session.js";
import { FAKE } from "../support/board-kinds.js";
import { Line } from "../support/live-session.js";
import { driveAt, flashedRigs, Rig, testRobotFolder } from "../support/rig.js";

const makeRig = await flashedRigs(FAKE, testRobotFolder());
const CONFIRMED = "The board confirmed the stop.";

function sessionOn(rig: Rig, options?: { owesStop: boolean }) {
  const line = new Line(rig);
  const news: string[] = [];
  const listener = {
    project: () => rig.project,
    scene() {},
    frames() {},
    stopped: (text) => news.push(text),
  };
  const session = new Session(line, listener, options);
  onTestFinished(() => {
    line.state = "cut";
    return session.ended.then(() => undefined);
  });
  /** Gives how much of the board's time that took. */
  async function until(isDone: () => unknown, withinMs = 20_000): Promise<number> {
    const began = line.now();
    while (!isDone()) {
      expect(line.now() - began, `waiting for ${isDone}`).toBeLessThan(withinMs);
      await setImmediate();
    }
    return line.now() - began;
  }
  const pass = (ms: number, end = line.now() + ms) => until(() => line.now() > end);
  return { session, line, news, until, pass };
}

async function watching(rig: Rig) {
  const made = sessionOn(rig);
  await made.until(() => made.session.watch.value);
  return made;
}

function flashOn(session: Session, rig: Rig) {
  return session.perform(async ({ port }) => {
    const board = await reachBoard(port, rig.project);
    session.forgetBoard();
    await flashBoard(board, rig.project, rig.firmware, rig.tree());
  });
}

/** Calls back just after the host has written so many more lines. */
function afterLines(line: Line, count: number, act: () => void): void {
  const write = line.write.bind(line);
  line.write = (text) => {
    write(text);
    if (--count === 0) act();
  };
}

test("looking at a robot neither starts nor stops it", async () => {
  for (const rig of [makeRig(), makeRig().drive()]) {
    const wheels = rig.wheels;
    const { session, line, pass } = await watching(rig);
    await pass(1000);
    expect(session.state.value?.kind).toBe(wheels[0] ? "running" : "stopped");
    expect(await session.close()).toBe("closed");
    expect([rig.wheels, line.timesOf(Op.Start), line.timesOf(Op.Stop)]).toEqual([wheels, [], []]);
  }
});

test("a stop at any line of a flash ends it, is confirmed, and leaves a board that can be flashed", async () => {
  let wasCutShort = true;
  for (let lines = 1; wasCutShort; lines += lines < 20 || lines > 90 ? 2 : 35) {
    const rig = makeRig().drive();
    const { session, line, news, until, pass } = await watching(rig);
    afterLines(line, lines, () => session.stop());
    wasCutShort = await flashOn(session, rig).then(
      () => false,
      (error) => (expect(error).toBeInstanceOf(CutShort), true),
    );
    session.stop();
    await until(() => news.length > 0, 1500);
    await pass(300);
    expect([news[0], rig.motorsLow], `after ${lines} lines`).toEqual([CONFIRMED, true]);
    if (lines % 7 === 0) {
      await flashOn(session, rig);
      await until(() => session.survey.value?.firmware?.boots);
    }
    await session.close();
  }
});

test("a stop at any line of an upload leaves the robot stopped, with one tree or the other", async () => {
  let wasCutShort = true;
  for (let lines = 1; wasCutShort; lines++) {
    const rig = makeRig().drive();
    const [before, after] = [rig.tree(), rig.tree(driveAt(30))];
    const { session, line, news, until, pass } = await watching(rig);
    afterLines(line, lines, () => session.stop());
    wasCutShort = await session
      .perform(({ client }) => (session.forgetTree(), uploadTree(client!, rig.project, after)))
      .then(
        () => false,
        () => true,
      );
    await until(() => news.length > 0, 500);
    await pass(500);
    expect(rig.motorsLow, `after ${lines} lines`).toBe(true);
    expect([before.image.id, after.image.id]).toContain(session.image.value);
    await session.close();
  }
});

test("a stop is on the line before any timer can run, though a request is stalled", async () => {
  const { session, line, pass } = await watching(makeRig().drive());
  line.state = "frozen";
  await pass(300);
  session.stop();
  for (let turns = 0; turns < 200; turns++) await Promise.resolve();
  expect(line.timesOf(Op.Stop)).toHaveLength(1);
});

test.each([100, 12_000])(
  "a stop on a line that has been deaf for %i ms is shown as failed, and sent until it is confirmed",
  async (ms) => {
    const rig = makeRig().drive();
    const { session, line, news, until, pass } = await watching(rig);
    line.state = "deaf";
    await pass(ms);
    session.stop();
    await until(() => session.status.value.stop === "failed", 1200);
    await pass(8000);
    expect([session.status.value, news]).toEqual([{ isStale: true, stop: "failed" }, []]);
    await expect(session.perform(({ client }) => client!.start())).rejects.toThrow(CutShort);
    line.state = "whole";
    await until(() => rig.motorsLow, 1700);
    await until(() => news.length > 0, 2000);
    expect(session.status.value.stop).toBeUndefined();
  },
);

test("a board that hears, but has long not been heard, is stopped all the same", async () => {
  const rig = makeRig().drive();
  const { session, line, until, pass } = await watching(rig);
  const read = line.read.bind(line);
  line.read = (ms) => read(ms).then(() => "");
  await pass(12_000);
  session.stop();
  await until(() => rig.motorsLow, 200);
  await until(() => session.status.value.stop === "failed", 1200);
});

test("a stop that was owed when the port opened is sent before anything else is asked", async () => {
  const rig = makeRig().drive();
  const { line, news, until } = sessionOn(rig, { owesStop: true });
  await until(() => news.length > 0, 500);
  expect([line.sent[0].op, rig.motorsLow]).toEqual([Op.Stop, true]);
});

test("a stop ends a program that is not ours", async () => {
  const { project, firmware } = makeRig();
  const rig = new Rig(FAKE, project, firmware).boot();
  rig.type(`setInterval(function(){digitalWrite(${rig.pins.leftIn1},1)},10)\n`).run(50);
  const { session, news, until, pass } = sessionOn(rig);
  await until(() => session.survey.value?.identity);
  expect(rig.motorsLow).toBe(false);
  session.stop();
  await until(() => news.length > 0, 1500);
  await pass(200);
  expect([news, rig.motorsLow]).toEqual([[CONFIRMED], true]);
});

test("firmware that a flash left on trial is not taken for flashed", async () => {
  const rig = makeRig();
  rig.type('require("Storage").erase(".bootcde")\n').run(50);
  const { session, until } = sessionOn(rig);
  await until(() => session.survey.value);
  expect(session.survey.value!.firmware).toMatchObject({ build: rig.firmware.id, boots: false });
});
