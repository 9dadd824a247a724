import { beforeEach, expect, test } from "vitest";
import { filmRun } from "../../src/desk/simulation/trial.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { formatSeconds } from "../../src/views/marks.js";
import { describeInChromium, eventually, film, isInSight, open } from "./support.js";

const CHATTERBOX = `tree main = ReactiveSequence {
  Log (text <- "still here")
  Drive (left <- 100, right <- 100)
}`;

describeInChromium("the events of a tree that logs on every tick", () => {
  let run;
  let hitAt;

  beforeEach(async () => {
    run = await film(CHATTERBOX, 20);
    const hit = run.frames.find(({ events }) => events?.some(({ kind }) => kind === "collision"));
    hitAt = formatSeconds(hit.ms);
  });

  test("its collision stays in sight, hundreds of logs before and after", async () => {
    const { page, clock } = await open(run);
    const collision = page.getByRole("listitem").filter({ hasText: "collision" }).first();
    expect(await isInSight(collision)).toBe(true);
    await page.keyboard.press("End");
    await eventually(clock).toBe("20.00 s / 20.00 s");
    expect(await isInSight(collision)).toBe(true);
    expect(await isInSight(page.getByRole("listitem").last())).toBe(true);
  });

  test("a click on a mark on the timeline goes to its event", async () => {
    const { page, clock } = await open(run);
    await page.getByRole("button", { name: `collision at ${hitAt}` }).click();
    await eventually(clock).toBe(`${hitAt} / 20.00 s`);
  });

  test("Play is the first stop for Tab, and a list is one stop, with arrows inside", async () => {
    const { page, clock } = await open(run);
    await page.keyboard.press("Tab");
    expect(await page.locator(":focus").textContent()).toBe("Play");
    let tabs = 0;
    for (; (await page.locator("[aria-label=Logs] :focus").count()) === 0; tabs++) {
      await page.keyboard.press("Tab");
    }
    expect(tabs).toBeLessThan(20);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await eventually(clock).toBe("0.04 s / 20.00 s");
    await page.keyboard.press("Tab");
    expect(await page.locator("[aria-label=Logs] :focus").count()).toBe(0);
  });
});

describeInChromium("a run with goals", () => {
  test("says which were met and missed, and shows the puck where it was pushed", async () => {
    const options = { room: "ring", seconds: 30, params: { reach: 0 } };
    const trial = await planTrial("trees/sumo/main.btc", options);
    const { page, clock, complaints } = await open(filmRun(trial, 1, options.params));
    expect(await page.getByLabel("Notes").textContent()).toMatch(
      /missed the goal to push the rival out of the ring.*met the goal to stay in the ring/,
    );
    await page.getByRole("button", { name: "Show" }).first().click();
    await eventually(clock).toBe("30.00 s / 30.00 s");
    expect(await page.locator(".room .collision").count()).toBe(1);
    expect(complaints).toEqual([]);

    const won = filmRun(trial, 1);
    const other = await open(won);
    const { x, y } = won.frames.at(-1).pucks[0];
    await other.page.keyboard.press("End");
    const rival = other.page.locator("g:has(> .mover)");
    await eventually(() => rival.getAttribute("transform")).toBe(`translate(${x} ${y})`);
  });
});
