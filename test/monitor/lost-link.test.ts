import { describe, expect, test, vi } from "vitest";
import { Op } from "../../src/runtime/protocol.js";
import { FAKE } from "../support/board-kinds.js";
import { startSession } from "../support/live-session.js";
import { WANDERER } from "../support/monitoring.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";

const folder = testRobotFolder();
const makeRig = await flashedRigs(FAKE, folder);

async function watch(where: "terminal" | "pipe", { isDriving = true } = {}) {
  const rig = makeRig();
  await rig.upload(WANDERER);
  if (isDriving) rig.drive();
  return { rig, ...(await startSession(rig, where === "terminal")) };
}

describe("in a terminal", () => {
  test.each(["frozen", "deaf"] as const)(
    "a stop on a %s line is shown as failed, and is tried until the board confirms it",
    async (state) => {
      const { rig, line, type, shows, pass, printed } = await watch("terminal");
      line.state = state;
      type(" ");
      await shows("STOP FAILED");
      await pass(30_000);
      expect(printed()).toMatch(/^STOP FAILED.*last seen running/s);
      expect(printed()).not.toContain("Stopped the robot");
      expect(rig.wheels).toEqual([50, 50]);
      const tries = line.timesOf(Op.Stop);
      expect(tries.length).toBeGreaterThan(30);
      expect(Math.max(...tries.slice(1).map((ms, i) => ms - tries[i]))).toBeLessThan(1000);

      line.state = "whole";
      await shows("\nstopped ");
      expect(rig.motorsLow).toBe(true);
      expect(printed()).not.toMatch(/STOP FAILED|stale/);
    },
  );

  test("a silent line marks the screen stale, takes no start, and is waited for", async () => {
    const { rig, line, type, shows, pass, printed } = await watch("terminal", { isDriving: false });
    line.state = "frozen";
    await shows("last seen stopped");
    type("\rstart\r");
    await shows("Dropped `start`: the board does not answer.");
    await pass(30_000);
    expect(printed()).toMatch(/^NO ANSWER/);
    line.state = "whole";
    await shows("\nstopped ");
    expect([line.timesOf(Op.Start), rig.motorsLow]).toEqual([[], true]);
  });

  test("a board that restarts is shown to be counting down, and not stopped", async () => {
    const rig = (await flashedRigs(FAKE, folder, { startAfterMs: 60_000 }))();
    await rig.talk((client) => client.stop());
    const { shows, printed } = await startSession(rig, true);
    await shows("\nstopped ");
    rig.board.powerCycle();
    await shows("counting down to a start");
    expect(printed()).not.toContain("\nstopped ");
  });

  test("a stop does not wait for a start that is unanswered, which is not sent again", async () => {
    const { rig, line, type, shows, until, pass } = await watch("terminal", { isDriving: false });
    line.state = "deaf";
    type("\rstart\r\rstart\r");
    await until(() => line.timesOf(Op.Start).length > 0);
    const askedAt = line.now();
    type(" ");
    await shows("STOP FAILED");
    expect(line.timesOf(Op.Stop)[0] - askedAt).toBeLessThanOrEqual(100);
    line.state = "whole";
    await shows("Stopped the robot");
    await pass(1000);
    expect(line.timesOf(Op.Start).at(-1)).toBeLessThanOrEqual(askedAt);
    expect(rig.motorsLow).toBe(true);
  });

  test("a start that is stuck in the line is followed by a stop", async () => {
    const { rig, line, type, shows, pass } = await watch("terminal", { isDriving: false });
    line.state = "frozen";
    type("\rstart\r");
    await shows("The board did not confirm `start`.");
    line.state = "whole";
    await shows("Stopped the robot");
    await pass(1000);
    expect(rig.motorsLow).toBe(true);
  });

  test.each([
    ["the user quits", "stopped answering"],
    ["the cable comes out", "Lost the connection"],
  ])("a failed stop is the monitor's last word when %s", async (how, cause) => {
    const { line, type, shows, ended } = await watch("terminal");
    line.state = "frozen";
    type(" ");
    await shows("STOP FAILED");
    if (how === "the user quits") type("q");
    else line.state = "cut";
    expect((await ended)!.message).toMatch(new RegExp(`^STOP FAILED.*${cause}`, "s"));
  });
});

describe("in a pipe", () => {
  test("commands keep their order, and only a stop may follow a quit", async () => {
    const { rig, type, ended, printed } = await watch("pipe");
    type("stop\nstart\nnear=5\nquit\nstop\nstart\n");
    expect(await ended).toBeUndefined();
    expect(
      printed()
        .match(/Stopped|Started|Set/g)!
        .join(),
    ).toBe("Stopped,Started,Set,Stopped");
    expect(rig.motorsLow).toBe(true);
  });

  test("on a silent line a stop overtakes the rest, and its failure is an error", async () => {
    const { line, type, ended, printed } = await watch("pipe");
    line.state = "frozen";
    type("near=5\nstart\nstop\nstart\n");
    expect((await ended)!.message).toMatch(/^STOP FAILED/);
    expect(printed()).toMatch(/NO ANSWER.*STOP FAILED/s);
    expect(line.timesOf(Op.Start)).toEqual([]);
  });

  test("a failed stop and its confirmation are each said once", async () => {
    const { line, type, shows, printed } = await watch("pipe");
    line.state = "frozen";
    type("stop\n");
    await shows("STOP FAILED");
    line.state = "whole";
    await shows("answers again");
    expect(printed().match(/^[A-Z]\w+ \w+/gm)).toEqual([
      "NO ANSWER",
      "STOP FAILED",
      "Stopped the",
      "The robot",
    ]);
  });

  test("what was logged on a frozen line is not passed off as live", async () => {
    const { line, type, shows, pass, printed } = await watch("pipe");
    line.state = "frozen";
    type("stop\n");
    await pass(4000);
    line.state = "whole";
    await shows("answers again");
    await pass(2000);
    const [before, after] = printed().split("answers again");
    expect(before.split("Stopped the robot")[1]).toContain("motors 50 50");
    expect(after).toContain("stopped; motors 0 0");
    expect(after.match(/motors 50 50/g) ?? []).toEqual([]);
  });

  test("a line that lets messages through, but no whole tick, is stale", async () => {
    const { line, shows, pass, printed } = await watch("pipe");
    const read = line.read.bind(line);
    const lossy = vi.spyOn(line, "read").mockImplementation(async (ms) => {
      const text = await read(ms);
      // Only an answer with some of the log in it has a text in quotes.
      return text.includes('"') ? "" : text;
    });
    await pass(5000);
    expect(printed()).toMatch(/all that is shown is stale.*\n$/);
    lossy.mockRestore();
    await shows("answers again");
  });

  test("a silent line ends the monitor, so that no script hangs", async () => {
    const { line, ended } = await watch("pipe");
    line.state = "deaf";
    expect((await ended)!.message).toContain("has stopped answering");
  });
});
