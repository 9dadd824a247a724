import { beforeAll, expect, test } from "vitest";
import {
  describeInChromium,
  DESKTOP,
  eventually,
  film,
  filmAvoider,
  isInSight,
  open,
  PHONE,
} from "./support.js";

const rowCount = (page) => page.getByRole("treeitem").count();

function filmLargeTree() {
  const guard = (mm) => `Sequence {\n front < ${mm}\n Drive (left <- 1, right <- 1)\n}\n`;
  const guards = Array.from({ length: 70 }, (_, index) => guard(index + 1)).join("");
  return film(
    `tree main = ReactiveFallback {\n${guards} last: Drive (left <- 9, right <- 9)\n}`,
    1,
  );
}

describeInChromium("the tree", () => {
  let avoider;
  beforeAll(async () => void (avoider = await filmAvoider()));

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

  test("one of over 200 nodes opens on its running branch, and Follow keeps that in sight", async () => {
    const { page } = await open(await filmLargeTree());
    const runningIsInSight = () => isInSight(page.getByRole("treeitem", { name: "last" }));
    expect([await rowCount(page), await runningIsInSight()]).toEqual([72, true]);
    await page.setViewportSize({ ...DESKTOP, height: 630 });
    await eventually(runningIsInSight).toBe(true);

    await page.getByRole("button", { name: "Unfold all" }).click();
    await eventually(() => rowCount(page)).toBe(212);
    await page.getByRole("tree").evaluate((list) => list.scrollTo(0, 0));
    await page.getByRole("checkbox").check();
    await eventually(() => rowCount(page)).toBe(72);
    expect(await runningIsInSight()).toBe(true);
  });

  test("scrolling away from the running node turns Follow off, and moves nothing", async () => {
    const { page } = await open(await filmLargeTree());
    await page.getByRole("tree").hover();
    await page.mouse.wheel(0, -5000);
    await eventually(() => page.getByRole("checkbox").isChecked()).toBe(false);
    await eventually(() => isInSight(page.getByRole("treeitem").first())).toBe(true);
    expect(await rowCount(page)).toBe(72);
  });

  test.each([DESKTOP, PHONE])("at $width px no node's text is cut", async (viewport) => {
    const { page } = await open(avoider, viewport);
    const overflowing = await page
      .locator("html, [role=tree], .row .text")
      .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
    expect(overflowing).toBe(0);
    expect(await page.locator(".row .text").count()).toBe(avoider.nodes.length);
  });

  test("no line ends between a minus and what it belongs to", async () => {
    const rows = Array.from({ length: 30 }, (_, pad) => "v".repeat(pad + 1)).map(
      (name) => `${name} = -50\n Drive (left <- -${name}, right <- -50, ms <- 1)`,
    );
    const { page } = await open(await film(`tree main = Sequence {${rows.join("\n")}}`, 1), PHONE);
    const parted = await page.locator(".row .text").evaluateAll((texts) =>
      texts.flatMap((text) => {
        const letters = [];
        const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
        for (let node; (node = walker.nextNode());) {
          for (let at = 0; at < node.length; at++) {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            letters.push({ letter: node.data[at], y: range.getBoundingClientRect().y });
          }
        }
        const isParted = ({ letter, y }, at) =>
          letter === "-" && letters[at + 1].letter !== " " && letters[at + 1].y > y;
        return letters.some(isParted) ? [text.textContent] : [];
      }),
    );
    expect(parted).toEqual([]);
  });
});
