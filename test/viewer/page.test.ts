import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { filmRun } from "../../src/desk/simulation/trial.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { viewerHtml } from "../../src/node/viewer/html.js";
import { serveViewer } from "../../src/node/viewer/server.js";
import { drawGraph } from "../../src/views/graph.js";
import { chromiumPath, launchChromium } from "../support/browser.js";
import { folderWith } from "../support/folders.js";

const MARKUP = '</script></title><img src=x onerror="document.title=1">';
const eventually = (read) => expect.poll(read, { timeout: 20_000 });
const title = chromiumPath ? "in Chromium" : "in Chromium (skipped: there is none on PATH)";

describe.skipIf(!chromiumPath)(title, () => {
  let browser;
  let avoider;

  beforeAll(async () => {
    browser = await launchChromium();
    avoider = filmRun(
      await planTrial("trees/avoider/main.btc", { room: "living-room", seconds: 20 }),
      1,
    );
  });
  afterAll(() => browser?.close());

  async function visit(url) {
    const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
    const complaints = [];
    const requests = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => complaints.push(message.text()));
    page.on("request", (request) => requests.push(request.url()));
    onTestFinished(() => page.close());
    await page.goto(url);
    return { page, complaints, requests, clock: () => page.getByRole("timer").textContent() };
  }

  async function open(run) {
    const file = join(folderWith({ "run.html": viewerHtml(run) }), "run.html");
    const opened = await visit(pathToFileURL(file).href);
    await opened.page.waitForSelector("[data-status]");
    return opened;
  }

  const statusWords = (page) => page.locator(".row .word").allTextContents();
  const rowCount = (page) => page.getByRole("treeitem").count();

  test("a saved run shows any tick's statuses, readings and pose, and loads nothing", async () => {
    const { page, complaints, requests } = await open(avoider);
    const frame = avoider.frames.find(({ motors }) => motors.left !== motors.right);
    await page.getByRole("slider").fill(String(frame.ms));

    await eventually(() => statusWords(page)).toEqual(frame.statuses);
    const front = frame.values[avoider.variables.findIndex(({ name }) => name === "front")];
    const plotted = await page.locator(".plot .value").allTextContents();
    expect([plotted[0], plotted[3]]).toEqual([`${front} mm`, `${frame.motors.left} %`]);
    expect(await page.getByRole("row", { name: `front sensor ${front}` }).count()).toBe(1);
    expect(await page.locator(".robot").getAttribute("transform")).toContain(
      `translate(${frame.pose.x} ${frame.pose.y})`,
    );
    expect(await page.locator(".cone").count()).toBe(3);
    expect(requests).toHaveLength(1);
    expect(complaints).toEqual([]);
  });

  test("the keyboard steps, jumps and plays", async () => {
    const { page, clock } = await open(avoider);
    for (const [key, time] of [
      ["ArrowRight", "0.04 s"],
      ["Shift+ArrowRight", "1.04 s"],
      ["ArrowLeft", "1.02 s"],
      ["n", "2.02 s"],
      ["End", "20.00 s"],
      ["Home", "0.02 s"],
    ]) {
      await page.keyboard.press(key);
      await eventually(clock).toBe(`${time} / 20.00 s`);
    }
    await page.keyboard.press("Space");
    await eventually(async () => parseFloat(await clock())).toBeGreaterThan(0.2);
    expect(await page.getByRole("button", { name: "Pause" }).count()).toBe(1);
  });

  test("a subtree folds by pointer and by keyboard", async () => {
    const { page, clock } = await open(avoider);
    const all = avoider.nodes.length;
    await page.getByRole("treeitem", { name: "Cruise" }).click();
    await eventually(() => rowCount(page)).toBe(all - 11);
    await page.getByRole("treeitem").first().focus();
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowRight");
    await eventually(() => rowCount(page)).toBe(all);
    expect(await clock()).toMatch(/^0.02 s/);
  });

  test("a tree of over 200 nodes opens on its running branch, which is in sight", async () => {
    const guard = (mm) => `Sequence {\n front < ${mm}\n Drive (left <- 1, right <- 1)\n}\n`;
    const guards = Array.from({ length: 70 }, (_, index) => guard(index + 1)).join("");
    const text = `tree main = ReactiveFallback {\n${guards} last: Drive (left <- 9, right <- 9)\n}`;
    const run = filmRun(
      await planTrial(join(folderWith({ "big.btc": text }), "big.btc"), { seconds: 1 }),
      1,
    );
    const { page } = await open(run);
    expect(await rowCount(page)).toBe(72);
    const { y, height } = await page.getByRole("treeitem", { name: "last" }).boundingBox();
    expect(y + height).toBeLessThan(820);
    await page.getByRole("button", { name: "Unfold all" }).click();
    await eventually(() => rowCount(page)).toBe(212);
  });

  test("names stay text", async () => {
    const { world, nodes, frames } = avoider;
    const { page, complaints } = await open({
      ...avoider,
      title: MARKUP,
      nodes: nodes.map((node) => ({ ...node, name: MARKUP, label: MARKUP, ports: MARKUP })),
      world: { ...world, room: { ...world.room, name: MARKUP } },
      frames: [{ ...frames[0], events: [{ kind: "log", text: MARKUP }] }],
    });
    expect(await page.title()).toBe(`${MARKUP} · Espalier`);
    expect(await page.locator(".row .name").first().textContent()).toBe(MARKUP);
    expect(await page.getByRole("listitem").textContent()).toContain(MARKUP);
    expect(await page.locator("img").count()).toBe(0);
    expect(complaints).toEqual([]);
  });

  test("a live page catches up, follows, pauses, and can stop the robot", async () => {
    const { frames, world, ...scene } = avoider;
    const onStop = vi.fn();
    const viewer = await serveViewer(scene, { onStop });
    viewer.push(frames[0]);
    const { page, clock } = await visit(viewer.url);
    await eventually(clock).toBe("0.02 s / 0.02 s");
    viewer.push(frames[1]);
    await eventually(clock).toBe("0.04 s / 0.04 s");
    await page.keyboard.press("Space");
    viewer.push(frames[2]);
    await eventually(clock).toBe("0.04 s / 0.06 s");

    await page.getByRole("button", { name: "Stop the robot" }).click();
    await eventually(() => onStop.mock.calls.length).toBe(1);
    await page.keyboard.press("Escape");
    await eventually(() => onStop.mock.calls.length).toBe(2);
    await viewer.close();
    await eventually(() => page.getByRole("status").textContent()).toBe("Disconnected");
  });

  test("a graph's SVG is well formed, and each text fits its box", async () => {
    const nodes = avoider.nodes.with(2, { ...avoider.nodes[2], name: MARKUP });
    const file = join(folderWith({ "tree.svg": drawGraph(nodes, "svg") }), "tree.svg");
    const { page } = await visit(pathToFileURL(file).href);
    const boxes = await page.evaluate(() =>
      [...document.querySelectorAll("g")].map((box) => ({
        text: box.textContent,
        overflow: box.getBBox().width - box.firstChild.getBBox().width,
      })),
    );
    expect(boxes).toHaveLength(nodes.length);
    expect(boxes[2].text).toBe(MARKUP);
    expect(Math.max(...boxes.map(({ overflow }) => overflow))).toBeLessThan(0.01);
  });
});
