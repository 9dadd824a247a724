import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { folderWith } from "../support/folders.js";
import { editorOf, eventually, inChromium, openStudio, pane, PHONE, touchDrag } from "./studio.js";

const MAIN = `import "moves.btc"
param near = 30cm

tree main = ReactiveFallback {
    # Keep clear.
    avoid: Sequence {
        front < near # 🤖
        Back
    }
    Drive (left <- 40, right <- 40)
}
`;
const MOVES = "tree Back = Drive (left <- -near / 10, right <- -50, ms <- 1s)\n";

async function editing(files: Record<string, string> = {}, options = {}) {
  const folder = folderWith({
    "espalier.config.ts": 'export default { kit: "car" };',
    "trees/main.btc": MAIN,
    "trees/moves.btc": MOVES,
    ...files,
  });
  const page = await openStudio(folder, options);
  const diagram = await pane(page, "Diagram");
  await diagram.getByRole("treeitem").first().waitFor();
  return {
    page,
    diagram,
    row: (name: RegExp) => diagram.getByRole("treeitem", { name }).first(),
    mistakes: page.getByRole("group", { name: "Mistakes" }),
    saved: (file = "trees/main.btc") => eventually(() => readFileSync(join(folder, file), "utf8")),
  };
}

async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** `depth` is how far down the target to let go, from 0 to 1. */
async function dragOnto(page: Page, from: Locator, onto: Locator, depth: number): Promise<void> {
  await from.hover();
  await page.mouse.down();
  const { x, y, width, height } = (await onto.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height * depth, { steps: 4 });
  await page.mouse.up();
}

inChromium("the studio's editors", () => {
  test("the text completes, mends, explains, formats, renames and leads to a definition", async () => {
    const { page, mistakes, saved } = await editing();
    const word = (text: string) => editorOf(page).getByText(text, { exact: true }).first();
    await word("Back").click();
    await press(page, "End", "Enter");
    await page.keyboard.type("Wa");
    await page.getByRole("option", { name: /^Wait\s*action/, selected: true }).waitFor();
    // CodeMirror ignores a key that comes just as its list opens.
    await page.waitForTimeout(100);
    await press(page, "Enter");
    await page.keyboard.type("2 * naer");
    await eventually(() => mistakes.innerText()).toMatch(/Line 9\s+Unknown variable naer/);
    expect(await page.locator(".cm-lintRange-error").allInnerTexts()).toEqual(["naer"]);
    await press(page, "ControlOrMeta+.", "Enter");
    const longer = MAIN.replace("Back\n", "Back\n        Wait (ms <- 2 * near)\n");
    await saved().toBe(longer);

    await word("Drive").hover();
    await page.getByText("Withdraws its request").first().waitFor();

    await word("Drive").click();
    await page.keyboard.press("Home");
    await page.keyboard.type("   ");
    await page.getByRole("button", { name: "Format" }).click();
    await saved().toBe(longer);

    await editorOf(page).focus();
    await press(
      page,
      "ControlOrMeta+Home",
      "ArrowDown",
      "ControlOrMeta+ArrowRight",
      "ArrowRight",
      "F2",
    );
    await page.getByLabel("New name").fill("front");
    await press(page, "Enter");
    await page.getByText("is one of the robot's readings").waitFor();
    await page.getByLabel("New name").fill("gap");
    await press(page, "Enter");
    await saved().toBe(longer.replaceAll("near", "gap"));
    await saved("trees/moves.btc").toBe(MOVES.replace("near", "gap"));

    await word("Back").click({ modifiers: ["ControlOrMeta"] });
    await eventually(() => page.getByRole("combobox", { name: "File" }).inputValue()).toBe(
      "trees/moves.btc",
    );
    await press(page, "ControlOrMeta+z");
    await saved("trees/moves.btc").toBe(MOVES);
  });

  test("the text lists a name's references in every file, and leads to each until an edit", async () => {
    const { page } = await editing();
    const list = page.getByRole("region", { name: "References" });
    const open = () => page.getByRole("combobox", { name: "File" }).inputValue();
    await editorOf(page).focus();
    await press(page, "ControlOrMeta+End", "Shift+F12");
    await page.getByText("Put the cursor on a name.").waitFor();
    await press(page, "ControlOrMeta+Home", "ArrowDown", "ControlOrMeta+ArrowRight", "ArrowRight");
    await press(page, "Shift+F12");
    await list.getByText("near is in 3 places").waitFor();
    expect(await list.getByRole("listitem").allTextContents()).toEqual([
      "main.btc:2 param near = 30cm defined",
      "main.btc:7 front < near # 🤖 ",
      `moves.btc:1 ${MOVES.trim()} `,
    ]);
    await press(page, "Tab", "Tab", "Enter");
    await eventually(open).toBe("trees/moves.btc");
    await list.getByRole("button", { name: "main.btc:7" }).click();
    await eventually(open).toBe("trees/main.btc");
    await page.keyboard.insertText("far");
    await editorOf(page).getByText("front < far").waitFor();
    await list.waitFor({ state: "hidden" });
  });

  test("a definition outside the project is named, and the cursor stays", async () => {
    const folder = folderWith({
      "robot/espalier.config.ts": 'export default { kit: "car" };',
      "robot/trees/main.btc": MAIN.replace("moves.btc", "../../moves.btc"),
      "moves.btc": MOVES,
    });
    const page = await openStudio(join(folder, "robot"));
    await editorOf(page).getByText("Back", { exact: true }).click();
    await press(page, "F12");
    await page.getByText("That is in ../moves.btc, which is outside the project.").waitFor();
    expect(await page.locator(".cm-activeLine").textContent()).toBe("        Back");
  });

  test("what a kind of file does not have is said, by key and by button", async () => {
    const { page, diagram } = await editing({
      "trees/groot.xml":
        '<root BTCPP_format="4"><BehaviorTree ID="A"><Stop/></BehaviorTree></root>',
      "trees/other.yaml": "behavior_tree: { type: Stop }",
    });
    const text = page.getByRole("tabpanel", { name: "Text" });
    const said = () => eventually(() => text.getByRole("status").innerText());
    const open = (file) => page.getByRole("combobox", { name: "File" }).selectOption(file);
    await open("trees/other.yaml");
    await diagram.getByText("A tree in YAML is edited as text.").waitFor();
    await editorOf(page).press("Control+Space");
    await said().toContain("YAML has no completion.");
    await text.getByRole("button", { name: "Rename" }).click();
    await said().toContain("Rename works only in a .btc file.");
    await open("trees/groot.xml");
    await editorOf(page).press("Shift+Alt+f");
    await said().toContain("Only a .btc file can be formatted.");
    await open("espalier.config.ts");
    await editorOf(page).press("F2");
    await said().toContain("That is for a tree");
    await open("trees/main.btc");
    await editorOf(page).press("ControlOrMeta+End");
    await press(page, "Control+Space");
    await page.getByRole("option", { name: /^param/ }).waitFor();
  });

  test("a finger adds a node with a tap, and drags the one that is selected", async () => {
    const { diagram, row, saved } = await editing({}, PHONE);
    await diagram.getByRole("button", { name: "Stop", exact: true }).tap();
    await saved().toContain("right <- 40)\n    Stop\n}");
    await row(/^Back/).locator(".name").tap();
    await diagram.getByRole("treeitem", { name: /^Back/, selected: true }).waitFor();
    await touchDrag(row(/^Back/).locator(".name"), row(/^Stop/), [0.5, 0.9]);
    await saved().toContain(
      "🤖\n    }\n    Drive (left <- 40, right <- 40)\n    Stop\n    Back\n}",
    );
  });

  test("the pointer adds, drags, changes and deletes, and the text undoes each", async () => {
    const { page, diagram, row, saved } = await editing();
    await dragOnto(
      page,
      diagram.getByRole("button", { name: "Stop", exact: true }),
      row(/^Back/),
      0.1,
    );
    await saved().toBe(MAIN.replace("Back", "Stop\n        Back"));
    await dragOnto(page, row(/^avoid/).locator(".name"), row(/^Drive/), 0.9);
    await row(/^Drive/).click();
    await diagram.getByLabel("left").fill("40 +");
    await press(page, "Enter");
    await diagram.getByText("Expected a value").waitFor();
    await diagram.getByLabel("left").fill("near / 5");
    await diagram.getByLabel("ms").fill("2s");
    await row(/^front/).click();
    await diagram.getByRole("button", { name: "Delete" }).click();
    await saved().toContain(`ReactiveFallback {
    Drive (left <- near / 5, right <- 40, ms <- 2s)
    # Keep clear.
    avoid: Sequence {
        # 🤖
        Stop
        Back
    }
}`);
    await editorOf(page).focus();
    for (let edit = 0; edit < 5; edit++) await press(page, "ControlOrMeta+z");
    await saved().toBe(MAIN);
  });

  test("the keyboard does the same, on a narrow screen", async () => {
    const { page, row, saved } = await editing({}, { viewport: { width: 400, height: 700 } });
    await row(/^tree/).focus();
    await press(page, "End", "w");
    await page.keyboard.type("timeo");
    await press(page, "Enter", "Enter", "ControlOrMeta+a");
    await page.keyboard.type("3s");
    await press(page, "Enter", "Shift+ArrowRight", "Shift+ArrowUp", "a");
    await press(page, "ArrowDown", "ArrowRight", "ArrowRight");
    await press(page, "Enter", "ControlOrMeta+x", "Home", "ArrowDown", "ControlOrMeta+v");
    await press(page, "ArrowUp", "Delete", "ControlOrMeta+z", "ControlOrMeta+Shift+z");
    await saved().toContain(`    avoid: Sequence {
        front < near # 🤖
        Timeout (ms <- 3s) {
            Drive (left <- 40, right <- 40)
        }
    }
    Stop
}`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);
  });

  test("both show the statuses, and share breakpoints", async () => {
    const { page, row } = await editing();
    await row(/^Drive.* running/).waitFor();
    await row(/^front.* failure/).waitFor();
    await eventually(() => page.locator(".results [data-status]").allInnerTexts()).toEqual([
      "►",
      "✗",
      "✗",
      "►",
    ]);
    await page.locator(".cm-lineNumbers").getByText("8", { exact: true }).click();
    await row(/^Back.* breakpoint/).click();
    expect(await page.locator(".pauses .breakpoint").count()).toBe(1);
    for (const [file, count] of [
      ["moves", 0],
      ["main", 1],
    ] as const) {
      await page.getByRole("combobox", { name: "File" }).selectOption(`trees/${file}.btc`);
      await eventually(() => page.locator(".pauses .breakpoint").count()).toBe(count);
    }
    await row(/^Back/).click();
    await press(page, "b");
    await eventually(() => page.locator(".pauses .breakpoint").count()).toBe(0);
  });

  test("typing at the end of a node never selects another", async () => {
    const { page, diagram, row } = await editing();
    await editorOf(page).getByText("Back", { exact: true }).click();
    await press(page, "End");
    await row(/^Back/).and(diagram.locator('[aria-selected="true"]')).waitFor();
    const watch = await diagram.getByRole("tree").evaluateHandle((tree) => {
      const changed: (string | null)[] = [];
      new MutationObserver((all) =>
        changed.push(...all.map(({ target }) => target.textContent)),
      ).observe(tree, { subtree: true, attributeFilter: ["aria-selected"] });
      return changed;
    });
    await page.keyboard.type("wards", { delay: 50 });
    await row(/^Backwards/).waitFor();
    expect(await watch.jsonValue()).toEqual([]);
  });

  test("the diagram waits while the text does not parse", async () => {
    const { page, diagram, row } = await editing();
    await editorOf(page).focus();
    await press(page, "ControlOrMeta+End", "}");
    await diagram.getByText("waits until line 12").waitFor();
    expect(await diagram.getByRole("button", { name: "Add" }).isDisabled()).toBe(true);
    await press(page, "Backspace");
    await row(/^Back/).click();
  });

  test("Groot2's XML is edited in place, with its CRLF and its comments", async () => {
    const xml = (body: string) =>
      `<root BTCPP_format="4">\n  <BehaviorTree ID="Main">\n    <Sequence>\n${body}    </Sequence>\n  </BehaviorTree>\n</root>\n`.replaceAll(
        "\n",
        "\r\n",
      );
    const { page, diagram, row, saved } = await editing({
      "espalier.config.ts": 'export default { kit: "car", tree: "trees/groot.xml" };',
      "trees/groot.xml": xml(
        '      <!-- <b>Go</b> -->\n      <Drive left="40" right="40" ms=""/>\n',
      ),
    });
    await row(/^Drive.* running/).click();
    await diagram.getByLabel("ms").fill("500");
    await diagram.getByLabel("label").fill('<img src=x> "go"');
    await diagram.getByRole("button", { name: "Add" }).click();
    await diagram.getByRole("button", { name: "Sleep" }).click();
    await diagram.getByRole("button", { name: "Move up" }).click();
    await saved("trees/groot.xml").toBe(
      xml(
        '      <Sleep msec="1000"/>\n      <!-- <b>Go</b> -->\n      <Drive left="40" right="40" ms="500" name="&lt;img src=x&gt; &quot;go&quot;"/>\n',
      ),
    );
    await row(/^<img src=x> "go" Drive/).waitFor();
    expect(await page.locator(".pane img[src]").count()).toBe(0);
  });
});

inChromium("a tree that does not fit the board", () => {
  test("is among the mistakes", async () => {
    const { mistakes } = await editing({
      "espalier.config.ts": 'export default { kit: "car", pools: { nodes: 0 } };',
    });
    await eventually(() => mistakes.innerText()).toMatch(/Line 4\s+The tree does not fit/);
  });
});
