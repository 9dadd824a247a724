import { beforeEach, expect, test } from "vitest";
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
