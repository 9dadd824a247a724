import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emitJavaScript } from "../../src/backends/emit-js.js";
import { compileFile } from "../../src/compiler/compile.js";
import { BARE_ROBOT } from "../../src/compiler/shape.js";
import { disk } from "../../src/node/disk.js";
import { folderWith } from "../support/folders.js";
import {
  eventually,
  inChromium,
  openStudio,
  pane,
  PHONE,
  pose,
  seconds,
  startWith,
  touchDrag,
  write,
  written,
} from "./studio.js";

const MARKUP = "<img src=x onerror=zzz()>";

test("no name or text of a tree is in the JavaScript that runs it", () => {
  const text = `param zzzSpeed = 5
    tree main = "${MARKUP}": Sequence { var zzzText = "');zzz();//"  Log (text <- "\u2028zzz()")  ZzzTree }
    tree ZzzTree = zzzLabel: Drive (left <- zzzSpeed, right <- 1)`;
  const { source } = emitJavaScript(compileFile(disk, "zzz.btc", BARE_ROBOT, { text }).traced());
  expect(source).toContain("m[");
  expect(source).not.toMatch(/zzz/i);
});

inChromium("the studio's start and simulation", () => {
  async function started(robot: string, example: string, tree?: string) {
    const page = await openStudio();
    await startWith(page, robot, example);
    if (tree) await write(page, tree);
    return [page, page.getByRole("tabpanel", { name: "Simulate" })] as const;
  }

  test("a kit drives at once, a good edit starts a new run, and a bad one leaves the last", async () => {
    const [page, simulation] = await started("Maqueen", "Line or roam");
    await eventually(async () => (await pose(page))[0]).toBeGreaterThan(1420);
    await write(page, "never fast: motors.left > 50\ntree main = Drive (left <- 60, right <- 60)");
    await simulation.getByText("The motors are held: fast is broken").waitFor();
    await write(page, "tree main = Drive (left <- -60, right <- -60)");
    await eventually(async () => (await pose(page))[0]).toBeLessThan(1380);
    await write(page, "tree main = Drive (left <- -60, rihgt <- -60)");
    await simulation.getByText(/Line 1: .*last good run/).waitFor();
    const [x] = await pose(page);
    await eventually(async () => (await pose(page))[0]).toBeLessThan(x);
  });

  test("it pauses at a breakpoint, which stays on its node through an edit, and steps and scrubs", async () => {
    const tree = (first: string) =>
      `tree main = Sequence { ${first} Wait (ms <- 400)  "${MARKUP}": Drive (left <- 50, right <- 50) }`;
    const [page, simulation] = await started("Pico car", "Blank", tree(""));
    await simulation
      .getByRole("combobox", { name: "Add a breakpoint" })
      .selectOption({ label: `1: ${MARKUP}: Drive (left <- 50, right <- 50)` });
    await write(page, tree("Wait (ms <- 200)"));
    await simulation.getByText(`Paused at ${MARKUP}: Drive: running`).waitFor();
    await eventually(() => seconds(page)).toEqual([0.62, 0.62]);
    await simulation.getByRole("button", { name: "Next tick" }).click();
    await eventually(() => seconds(page)).toEqual([0.64, 0.64]);
    await simulation.getByRole("slider", { name: "Time" }).fill("100");
    await eventually(() => seconds(page)).toEqual([0.1, 0.64]);
    expect(await page.locator("img[src=x]").count()).toBe(0);
  });

  test("a slider changes a param within its range, from the frame on show", async () => {
    const [page, simulation] = await started(
      "Pico car",
      "Blank",
      "param speed = 50 in -60..60\ntree main = Drive (left <- speed, right <- speed)",
    );
    const slider = simulation.getByRole("slider", { name: "speed" });
    await slider.waitFor();
    await eventually(async () => (await pose(page))[0]).toBeGreaterThan(790);
    await simulation.getByRole("slider", { name: "Time" }).fill("200");
    await eventually(async () => (await seconds(page))[0]).toBe(0.2);
    await slider.press("Home");
    expect(await slider.inputValue()).toBe("-60");
    await eventually(() => seconds(page)).toEqual([0.2, 0.2]);
    await simulation.getByRole("button", { name: "Play" }).click();
    await eventually(async () => (await pose(page))[0]).toBeLessThan(690);
  });

  test("the robot and the furniture move by pointer and by keyboard, into a room of the project's", async () => {
    const [page, simulation] = await started("rp2040", "Avoider", "tree main = Stop");
    await eventually(async () => (await pose(page)).slice(0, 2)).toEqual([1200, 800]);
    const floor = (await simulation.locator(".floor").boundingBox())!;
    async function drag(...places: number[][]) {
      for (const [step, [x, y]] of places.entries()) {
        await page.mouse.move(
          floor.x + (floor.width * x) / 4200,
          floor.y + floor.height * (1 - y / 3000),
        );
        await (step === 0 ? page.mouse.down() : page.mouse.up());
      }
    }
    await drag([2200, 1350], [1200, 800]);
    await simulation.getByText("The pouffe would be where the robot starts.").waitFor();
    await drag([1200, 800], [600, 1500]);
    await eventually(async () => Math.round((await pose(page))[1] / 100)).toBe(15);

    await simulation.getByRole("button", { name: "The plant" }).focus();
    await page.getByRole("combobox", { name: "File" }).selectOption("rooms/my-living-room.yaml");
    for (const place of ["[3850, 2700]", "[3800, 2700]"]) {
      await page.keyboard.press("ArrowLeft");
      await eventually(() => written(page)).toContain(
        `- { name: plant, at: ${place}, radius: 170 }`,
      );
    }
  });

  test("a finger moves the robot, a mover and tape, which stops whole at the room's side", async () => {
    const folder = folderWith({
      "espalier.config.ts": 'export default { kit: "car" };',
      "trees/main.btc": "tree main = Stop",
      "hall.yaml": `size: [2000, 2000]
start: { at: [500, 500], degrees: 0 }
movers: [{ name: cat, path: [[1500, 500], [1700, 500]], radius: 100, speed: 0 }]
tape:
  - { path: [["400", 1500], [800, 1600], [1200, 1700]], curved: true, width: 80 }
  - { at: [1000, 1000], radius: 100 }
`,
    });
    const page = await openStudio(folder, PHONE);
    const simulation = page.getByRole("tabpanel", { name: "Simulate" });
    const floor = simulation.locator(".floor");
    const room = () => eventually(() => readFileSync(join(folder, "hall.yaml"), "utf8"));
    await eventually(async () => (await pose(page)).slice(0, 2)).toEqual([500, 500]);
    await touchDrag(simulation.locator(".grip"), floor, [0.25, 0.5]);
    await eventually(async () => Math.round((await pose(page))[1] / 100)).toBe(10);

    await touchDrag(simulation.locator(".tape").first(), floor, [0.99, 0.01]);
    await room().toContain("path: [[1200, 1800], [1600, 1900], [2000, 2000]], curved: true");
    await simulation.locator('.tape[points^="1200,1800"]').waitFor();
    await touchDrag(simulation.locator(".mover"), floor, [0.99, 1.01]);
    await room().toContain("path: [[1800, 0], [2000, 0]]");
    await simulation.locator('[transform="translate(1800 0)"]').waitFor();
    await simulation.getByRole("button", { name: "The tape" }).last().press("ArrowUp");
    await room().toContain("{ at: [1000, 1050], radius: 100 }");
  });

  test("the form shows a wiring mistake at its pin, and then what to connect", async () => {
    const [page] = await started("rp2040", "Roamer");
    const form = await pane(page, "Robot");
    await form.getByRole("button", { name: "Add to Outputs" }).click();
    await page.keyboard.type("lamp\n");
    await form.locator('[name="outputs.lamp.type"]').selectOption("digital");
    await form.locator('[name="outputs.lamp.pin"]').selectOption("D2");
    await form
      .getByRole("group", { name: "lamp" })
      .getByText("motors.left.in1 uses already. Try D7")
      .waitFor();
    expect(await form.locator('[aria-invalid="true"]').getAttribute("name")).toBe(
      "outputs.lamp.pin",
    );
    await form.locator('[name="outputs.lamp.pin"]').selectOption("D7");
    await form.getByRole("tab", { name: "What to connect" }).click();
    await form.getByRole("row", { name: "D7 digital output lamp" }).waitFor();
  });

  test("at 400 px no pane is wider than the page, and Stop stays in sight", async () => {
    const page = await openStudio(undefined, {
      viewport: { width: 400, height: 700 },
      colorScheme: "dark",
    });
    await startWith(page, "XRP", "Careful squares");
    for (const name of ["Text", "Diagram", "Simulate", "Robot", "Prove", "Connect"]) {
      const shown = await pane(page, name);
      expect(await shown.evaluate((it) => it.scrollWidth - it.clientWidth), name).toBe(0);
      expect(
        await page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]"),
        name,
      ).toEqual([400, 700]);
    }
    const stop = (await page.locator(".top .stop").boundingBox())!;
    expect(stop.x + stop.width).toBeLessThanOrEqual(400);
  });
});
