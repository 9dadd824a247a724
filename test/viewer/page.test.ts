import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { drawGraph } from "../../src/views/graph.js";
import { folderWith } from "../support/folders.js";
import { describeInChromium, eventually, film, filmAvoider, open, visit } from "./support.js";

const MARKUP = '</script></title><img src=x onerror="document.title=1">';
const statusWords = (page) => page.locator(".row .word").allTextContents();

describeInChromium("a saved page", () => {
  let avoider;
  beforeAll(async () => void (avoider = await filmAvoider()));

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

  test("Space plays whatever was clicked last, but works a control that Tab has reached", async () => {
    const { page } = await open(avoider);
    const play = () => page.locator(".play").textContent();
    const follow = page.getByRole("checkbox");
    const speed = page.getByRole("combobox");
    for (const click of [
      () => page.getByRole("button", { name: "Next tick" }).click(),
      () => page.getByText("Follow what runs").click(),
      () =>
        speed
          .dispatchEvent("pointerdown")
          .then(() => speed.focus())
          .then(() => speed.selectOption("0.1")),
    ]) {
      await click();
      for (const next of ["Pause", "Play"]) {
        await page.keyboard.press("Space");
        await eventually(play).toBe(next);
      }
    }
    expect(await follow.isChecked()).toBe(true);
    await follow.press("Space");
    expect([await follow.isChecked(), await play()]).toEqual([false, "Play"]);
  });

  test("the robot's state is that of the tick that is shown", async () => {
    const run = await film("tree main = Drive (left <- 9, right <- 9)", 1);
    const state = { kind: "fault", text: "stopped by a fault", why: MARKUP };
    const { page } = await open({
      ...run,
      frames: run.frames.with(-1, { ...run.frames.at(-1), state }),
    });
    for (const [key, text] of [
      ["End", `stopped by a fault: ${MARKUP}`],
      ["ArrowLeft", "running"],
    ]) {
      await page.keyboard.press(key);
      await eventually(() => page.locator(".state").textContent()).toBe(text);
    }
  });

  test("names stay text", async () => {
    const { world, nodes, frames } = avoider;
    const { page, complaints } = await open({
      ...avoider,
      title: MARKUP,
      notes: [{ tone: "bad", text: MARKUP }],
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
