import { expect, onTestFinished, test, vi } from "vitest";
import { serveViewer } from "../../src/node/viewer/server.js";
import { Op } from "../../src/runtime/protocol.js";
import { FAKE } from "../support/board-kinds.js";
import { startSession } from "../support/live-session.js";
import { WANDERER } from "../support/monitoring.js";
import { driveAt, flashedRigs, testRobotFolder } from "../support/rig.js";
import { describeInChromium, eventually, film, isInSight, PHONE, visit } from "./support.js";

const makeRig = await flashedRigs(FAKE, testRobotFolder());

/** A page on a monitor on a board. */
async function watch({ tree = WANDERER, prepare = (rig) => rig.drive(), viewport } = {}) {
  const rig = makeRig();
  await rig.upload(tree);
  await prepare(rig);
  const session = await startSession(rig, false, { web: true });
  const visited = await visit(/http\S+/.exec(session.printed())![0], viewport);
  const { page } = visited;
  await page.waitForSelector("[data-status]");
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    rig,
    ...session,
    ...visited,
    button,
    stop: button("Stop the robot (Esc)"),
    state: () => page.locator(".state").textContent(),
    alarm: async () => (await page.getByRole("alert").allTextContents()).join(),
    isGreyed: () => page.locator(".stage").evaluate((it) => getComputedStyle(it).filter !== "none"),
  };
}

const atRest = { prepare: () => undefined };

describeInChromium("a live page", () => {
  test("catches up, follows and pauses", async () => {
    const { frames, world, ...scene } = await film(driveAt(10), 1);
    const viewer = await serveViewer(scene);
    onTestFinished(() => viewer.close());
    viewer.push(frames[0]);
    const { page, clock } = await visit(viewer.url);
    await eventually(clock).toBe("0.02 s / 0.02 s");
    viewer.push(frames[1]);
    await eventually(clock).toBe("0.04 s / 0.04 s");
    const bar = () => page.getByRole("region", { name: "Robot" }).textContent();
    expect(await bar()).not.toContain("paused");
    await page.keyboard.press("Space");
    viewer.push(frames[2]);
    await eventually(clock).toBe("0.04 s / 0.06 s");
    expect(await bar()).toContain("paused, not the robot");
  });

  test("on a frozen line goes stale, and shows a stop as failed until the board confirms it", async () => {
    const { rig, line, page, stop, state, alarm, isGreyed, button } = await watch();
    await eventually(state).toBe("running");
    expect(await isGreyed()).toBe(false);
    line.state = "frozen";
    await eventually(alarm).toContain("NO ANSWER");
    expect(await page.getByRole("status").textContent()).toBe("Stale");
    expect([await state(), await isGreyed()]).toEqual(["last seen running", true]);

    await stop.click();
    await eventually(alarm).toContain("STOP FAILED");
    await page.reload();
    await eventually(alarm).toContain("STOP FAILED");
    expect(await page.title()).toMatch(/^STOP FAILED/);
    expect(await button("Start…").isDisabled()).toBe(true);
    expect(rig.wheels).toEqual([50, 50]);

    line.state = "whole";
    await eventually(state).toBe("stopped");
    expect([rig.motorsLow, await alarm(), await isGreyed()]).toEqual([true, "", false]);
  });

  test("keeps the terminal's failed stop when the monitor dies, and tries the next monitor", async () => {
    const { line, page, type, alarm, ended } = await watch();
    line.state = "frozen";
    type("stop\n");
    await eventually(alarm).toContain("STOP FAILED");
    line.state = "cut";
    await ended;
    await eventually(() => page.getByRole("status").textContent()).toBe("Disconnected");
    expect(await alarm()).toContain("STOP FAILED");

    const stop = vi.fn(async () => ({ isDone: true, text: "" }));
    const port = Number(new URL(page.url()).port);
    const next = await serveViewer(await film(driveAt(10), 1), { port, robot: { stop } });
    onTestFinished(() => next.close());
    await eventually(alarm).not.toContain("STOP FAILED");
    expect(stop).toHaveBeenCalled();
  });

  test("goes stale, with no failed stop, when the monitor stops the robot and quits", async () => {
    const { page, type, alarm } = await watch();
    type("stop\nquit\n");
    await eventually(() => page.getByRole("status").textContent()).toBe("Disconnected");
    expect(await alarm()).toContain("NO ANSWER");
  });

  test("shows a stop as failed when the monitor hangs, and asks again", async () => {
    const { rig, page, stop, alarm } = await watch();
    await page.route("**/stop", () => "never answered");
    await stop.click();
    await eventually(alarm).toContain("STOP FAILED");
    expect(rig.motorsLow).toBe(false);
    await page.route("**/stop", (route) => route.continue());
    await page.getByText("The board confirmed the stop.").waitFor();
    expect(rig.motorsLow).toBe(true);
    await eventually(() => page.getByRole("status").textContent()).toBe("Live");
  });

  test("stops the robot even with every one of the browser's lines in use", async () => {
    const { rig, page, stop } = await watch();
    await page.evaluate(async () => {
      for (let others = 0; others < 5; others++) {
        await new Promise((resolve) => (new EventSource("frames").onopen = resolve));
      }
    });
    await stop.click();
    await eventually(() => rig.motorsLow).toBe(true);
  });

  test("says why the motors are held, even while paused", async () => {
    const { rig, page, state } = await watch();
    await page.keyboard.press("Space");
    rig.sonar.connected = false;
    await eventually(state).toBe(
      "running, but a dead sonar holds the motors: no answer from front",
    );
  });

  test("names a fault, from which the robot can be started", async () => {
    const tree = 'tree main = Misbehave (how <- "throw", result -> r)';
    const { state, button } = await watch({ tree, prepare: (rig) => rig.press(50).board.run(300) });
    await eventually(state).toMatch(/^stopped by a fault: .*main.btc:1:13.*out of cheese/s);
    await eventually(() => button("Start…").isEnabled()).toBe(true);
  });

  test("says that the motors are off, until the robot is stopped", async () => {
    const prepare = (rig) => rig.talk((client) => client.start({ motors: false }));
    const { state, stop } = await watch({ prepare });
    await eventually(state).toBe("running, with the motors off");
    await stop.click();
    await eventually(state).toBe("stopped");
  });

  test("starts the robot, sets a variable, and stops on Escape in the middle of typing", async () => {
    const { rig, page, state, button } = await watch({
      ...atRest,
      tree: "param speed = 20\ntree main = Drive (left <- speed, right <- speed)",
    });
    await button("Start…").click();
    await button("Start now").click();
    await eventually(state).toBe("running");
    await eventually(() => rig.wheels).toEqual([20, 20]);

    await page.getByRole("row", { name: "speed param" }).click();
    await page.keyboard.type("35\n");
    await eventually(() => rig.wheels).toEqual([35, 35]);
    await page.getByText("Set speed to 35.").waitFor();
    await button("Store").click();
    await page.getByText("Stored speed = 35.").waitFor();
    await eventually(() => rig.wheels).toEqual([35, 35]);
    await page.getByRole("textbox").clear();
    await page.keyboard.type("sped = 1\n");
    await page.getByText("Did you mean `speed`?").waitFor();
    expect(await button("Pause").count()).toBe(1);

    await page.keyboard.press("Escape");
    await eventually(state).toBe("stopped");
    expect(rig.motorsLow).toBe(true);
  });

  test("is not started by Space, a held Enter, a double click, or a question that a stop has closed", async () => {
    const { page, button, requests } = await watch(atRest);
    const { keyboard } = page;
    await button("Start…").press("Space");
    expect(await button("Start now").count()).toBe(0);
    await button("Start…").dblclick();
    await keyboard.press("Enter");
    await button("Start now").press("Space");
    await button("Start…").focus();
    await keyboard.down("Enter");
    await keyboard.press("Tab");
    await keyboard.down("Enter");
    await keyboard.up("Enter");
    expect(await page.locator(":focus").textContent()).toBe("Start now");
    await keyboard.press("Escape");
    await keyboard.press("Enter");
    await page.getByText("The board confirmed the stop.").waitFor();
    expect(await button("Start now").count()).toBe(0);
    expect(requests.filter((url) => url.includes("/start"))).toEqual([]);
  });

  test("is not started by a request that a stop has overtaken", async () => {
    const { line, page, stop, button } = await watch(atRest);
    const delayed = [];
    await page.route("**/start?*", (route) => delayed.push(route));
    await button("Start…").click();
    await button("Start now").click();
    await eventually(() => delayed.length).toBe(1);
    await stop.click();
    await page.getByText("The board confirmed the stop.").waitFor();
    await delayed[0].continue();
    await page.getByText("Nothing was done").waitFor();
    expect(line.timesOf(Op.Start)).toEqual([]);
  });

  test("at 400 px keeps Stop and its alarm in sight, however far it is scrolled", async () => {
    const { line, page, stop, alarm } = await watch({ viewport: PHONE });
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(200);
    expect(await isInSight(stop)).toBe(true);
    line.state = "frozen";
    await page.keyboard.press("Escape");
    await eventually(alarm).toContain("STOP FAILED");
    expect([await isInSight(stop), await isInSight(page.getByRole("alert"))]).toEqual([true, true]);
    await page.setViewportSize({ ...PHONE, height: 600 });
    await page.evaluate(() => scrollTo(0, 0));
    expect(await isInSight(page.getByRole("button", { name: "Pause" }))).toBe(true);
  });
});
