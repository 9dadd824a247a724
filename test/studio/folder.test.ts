import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { isStale } from "../../src/link/records.js";
import { simulate } from "../../src/node/desk/simulate.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject } from "../../src/node/project.js";
import { ProjectFolder } from "../../src/node/studio/folder.js";
import { serveStudio } from "../../src/node/studio/server.js";
import { writeSite } from "../../src/node/studio/site.js";
import { buildTree } from "../../src/robot/built-tree.js";
import { firmwareId } from "../../src/robot/firmware.js";
import { folderWith } from "../support/folders.js";
import {
  emptyProfile,
  eventually,
  inChromium,
  openStudio,
  pane,
  pose,
  seconds,
  served,
  write,
  written,
} from "./studio.js";

const TREE = "trees/main.btc";
const PROJECT = {
  "espalier.config.ts": 'export default { kit: "car" };',
  [TREE]: "tree main = Stop\r\n",
};

const textIn = (folder: string, path = TREE) => readFileSync(join(folder, path), "utf8");

describe("the studio's server", () => {
  async function start(files = {}) {
    const folder = folderWith({ ...PROJECT, ...files });
    const url = await served(folder);
    const { id } = new ProjectFolder(join(folder, "espalier.config.ts"));
    const ask = (path: string, headers = {}, body?: unknown) =>
      new Promise<{ status?: number; text: string }>((resolve, reject) => {
        request(url + path, { method: body ? "POST" : "GET", headers }, async (response) =>
          resolve({ status: response.statusCode, text: (await response.toArray()).join("") }),
        )
          .on("error", reject)
          .end(JSON.stringify(body));
      });
    const save = (body, origin = url.slice(0, -1), to = id) =>
      ask(`save?id=${to}`, { origin }, body);
    return { folder, id, url, ask, save };
  }
  const EDIT = { path: TREE, was: "tree main = Stop\n", text: "# Gone\n" };

  test("answers only its own page, about its own folder", async () => {
    const { folder, id, ask, save } = await start();
    expect((await ask(`folder?id=${id}`, { host: "other.test" })).status).toBe(403);
    expect((await ask(`save?id=${id}`, {}, EDIT)).status).toBe(403);
    expect((await save(EDIT, "https://other.test")).status).toBe(403);
    expect((await save(EDIT, undefined, "another")).text).toContain("another folder");
    expect((await ask(TREE)).status).toBe(404);
    expect(textIn(folder)).toBe(PROJECT[TREE]);
    expect((await save(EDIT)).status).toBe(204);
    expect(textIn(folder)).toBe("# Gone\r\n");
  });

  test("reads and writes only the project's own files", async () => {
    const outside = folderWith({ "secret.btc": "# Not the project's" });
    const { folder, id, ask, save } = await start({
      ".hidden/a.btc": "",
      "node_modules/a.btc": "",
      "inner/espalier.config.ts": "",
      "inner/a.btc": "",
      "notes.txt": "",
      "site/studio.js": "",
      "site/studio.css": "",
    });
    symlinkSync(outside, join(folder, "linked"), "junction");
    symlinkSync(join(outside, "secret.btc"), join(folder, "alias.btc"));
    expect(Object.keys(JSON.parse((await ask(`folder?id=${id}`)).text).texts)).toEqual(
      Object.keys(PROJECT),
    );
    for (const path of [
      "../new.btc",
      join(outside, "new.btc"),
      "linked/new.btc",
      "alias.btc",
      "inner/new.btc",
      ".hidden/new.btc",
      "leaves.ts",
      "package.json",
    ]) {
      expect(await save({ path, text: "# New" }), path).toEqual({
        status: 400,
        text: expect.stringContaining("of this project"),
      });
    }
    expect(existsSync(join(outside, "new.btc"))).toBe(false);
  });

  test("replaces no file that is not as the page last saw it, and none that it could not read whole", async () => {
    const { folder, save } = await start({ "latin.btc": Buffer.from("# caf\xe9", "latin1") });
    expect((await save({ ...EDIT, was: "older" })).status).toBe(409);
    expect((await save({ ...EDIT, was: undefined })).status).toBe(409);
    expect((await save({ ...EDIT, text: "#".repeat(2 ** 20 + 1) })).text).toContain("too large");
    expect((await save({ path: "latin.btc", was: "# caf\uFFFD", text: "" })).text).toContain(
      "Save it as UTF-8",
    );
    expect(textIn(folder)).toBe(PROJECT[TREE]);
  });

  test("remembers an upload only if the folder has that very tree, and then knows of a stale board", async () => {
    const { folder, id, ask, url } = await start();
    const project = await loadProject({ from: folder });
    const { image } = buildTree(project);
    const note = (image: number) =>
      ask(`uploads?id=${id}`, { origin: url.slice(0, -1), image }, {});
    const names = async () =>
      JSON.parse((await ask(`uploads?id=${id}`)).text).map(([name]) => name);
    expect((await note(image.id + 1)).text).toContain("not the one in this page");
    expect([await names(), isStale(project, 1)]).toEqual([[], false]);
    expect((await note(image.id)).status).toBe(204);
    expect([await names(), isStale(project, 1)]).toEqual([[`${image.id}.json`], true]);
    expect(isStale(project, firmwareId(project, []))).toBe(false);
  });

  test("a copy is not written over another site", () => {
    const folder = folderWith({ "index.html": "Mine" });
    expect(() => writeSite(folder)).toThrow("has index.html already");
    expect(() => writeSite(join(folder, "index.html"))).toThrow("is a file");
    expect(textIn(folder, "index.html")).toBe("Mine");
  });
});

inChromium("the studio on a folder", () => {
  test("saves with the file's own line endings, follows the disk, and asks when both have changed", async () => {
    const folder = folderWith(PROJECT);
    const page = await openStudio(folder);
    await write(page, "tree main = Wait (ms <- 5)\n");
    await eventually(() => textIn(folder)).toBe("tree main = Wait (ms <- 5)\r\n");
    await page.getByText("Saved to the folder").waitFor();
    const mayLeave = () =>
      page.evaluate('dispatchEvent(new Event("beforeunload", { cancelable: true }))');
    expect(await mayLeave()).toBe(true);
    writeFileSync(join(folder, TREE), "tree main = Wait (ms <- 6)\n");
    await eventually(() => written(page)).toContain("6");

    for (const [ms, choice, kept] of [
      [7, "The disk's", "# Theirs 7"],
      [8, "This page's", "# Ours 8"],
    ] as const) {
      await page.route("**/folder?*", (route) => route.fulfill({ status: 304 }));
      writeFileSync(join(folder, TREE), `# Theirs ${ms}`);
      const refusal = page.waitForResponse("**/save?*");
      await write(page, `# Ours ${ms}`);
      expect((await refusal).status()).toBe(409);
      await page.unrouteAll();
      await page.getByText("has changed both here and on the disk").waitFor();
      expect(textIn(folder)).toBe(`# Theirs ${ms}`);
      expect(await mayLeave()).toBe(false);
      await page.getByRole("button", { name: choice }).click();
      await eventually(async () => [textIn(folder), await written(page)]).toEqual([kept, kept]);
    }
  });

  test("an edit made while the server is away is saved when it is back, even after a reload", async () => {
    const folder = folderWith(PROJECT);
    const configFile = join(folder, "espalier.config.ts");
    const first = await serveStudio({ configFile });
    const page = await emptyProfile();
    await page.goto(first.url);
    await eventually(() => written(page)).toContain("Stop");
    await first.close();
    await write(page, "# Meanwhile");
    await page.getByText("Not saved").waitFor();
    page.on("dialog", (dialog) => dialog.accept());
    await page.goto("about:blank");
    onTestFinished(
      (await serveStudio({ configFile, port: Number(new URL(first.url).port) })).close,
    );
    await page.goto(first.url);
    await eventually(() => textIn(folder)).toBe("# Meanwhile");
  });

  test.each([
    ["leaves and a simulated robot", "trees/home", "main.btc", "flat.yaml"],
    ["devices", "test/fixtures/own-devices", TREE, "room.yaml"],
  ])("runs the project's own %s as the command line does", async (_, source, tree, room) => {
    const folder = join(folderWith(), "project");
    cpSync(packagePath(source), folder, { recursive: true });
    // The first imports a tree from outside its folder.
    cpSync(packagePath("trees/line-follower"), join(folder, "../line-follower"), {
      recursive: true,
    });
    const page = await openStudio(folder);
    await eventually(async () => (await seconds(page))[0]).toBeGreaterThan(0.8);
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("button", { name: "Play" }).waitFor();
    const [{ start, end }] = (
      await simulate(join(folder, tree), {
        room: join(folder, room),
        seconds: (await seconds(page))[0] - 0.001,
      })
    ).runs;
    expect(end).not.toEqual(start);
    expect((await pose(page)).slice(0, 2)).toEqual([end.x, end.y]);
  });

  test("a leaf that never returns is a fault, and an edit to it on the disk takes effect", async () => {
    const leaves = (body: string) => `export const Think = { test() { ${body} } };`;
    const folder = folderWith({
      ...PROJECT,
      [TREE]: "tree main = Think",
      "leaves.ts": leaves("for (;;) try { while (true); } catch {}"),
    });
    const page = await openStudio(folder);
    await page
      .locator(".over-room")
      .getByText(/Think.*a loop did not end within 0.2 s/)
      .waitFor();
    writeFileSync(join(folder, "leaves.ts"), `\n\nmissing();${leaves("")}`);
    await page.locator(".over-room").getByText("leaves.ts:3: missing is not defined").waitFor();
  });

  test("the form changes the config's file, and keeps its comments", async () => {
    const config = readFileSync(packagePath("templates/kits/car/espalier.config.ts"), "utf8");
    const folder = folderWith({ ...PROJECT, "espalier.config.ts": config });
    const form = await pane(await openStudio(folder), "Robot");
    await form.locator('[name="sonars.front.trigger"]').selectOption("B5");
    await eventually(() => textIn(folder, "espalier.config.ts")).toBe(
      config.replace(/\}\);\n$/, '  sonars: { front: { trigger: "B5" } },\n});\n'),
    );
  });

  test("what is being typed in the form stays while the last change is saved", async () => {
    const folder = folderWith({
      ...PROJECT,
      "espalier.config.ts": 'export default { kit: "car", seed: 1, tickMs: 20 };',
    });
    const page = await openStudio(folder);
    const form = await pane(page, "Robot");
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    await page.route("**/save?*", (route) => released.then(() => route.continue()));
    await form.locator('[name="seed"]').fill("2");
    await form.locator('[name="tickMs"]').fill("5");
    await page.getByText("Saving…").waitFor();
    release();
    await page.getByText("Saved to the folder").waitFor();
    await page.keyboard.type("0");
    await page.keyboard.press("Enter");
    await eventually(() => textIn(folder, "espalier.config.ts")).toContain("seed: 2, tickMs: 50 ");
  });

  test("a port that is being typed goes to no other node when the disk moves its own", async () => {
    const tree = "tree main = Sequence {\n    Wait (ms <- 1)\n    Wait (ms <- 2)\n}\n";
    const folder = folderWith({ ...PROJECT, [TREE]: tree });
    const page = await openStudio(folder);
    const diagram = await pane(page, "Diagram");
    await diagram.getByRole("treeitem", { name: /ms <- 2/ }).click();
    await diagram.getByLabel("ms").fill("99");
    writeFileSync(join(folder, TREE), tree.replace("{", "{\n    Stop"));
    await diagram.getByRole("treeitem", { name: /^Stop/ }).waitFor();
    expect(await written(page)).not.toContain("99");
    await diagram.getByText("The text has changed meanwhile").waitFor();
  });

  test("a drag moves no other node when the disk moves its own", async () => {
    const tree = "tree main = Sequence {\n    Wait (ms <- 1)\n    Wait (ms <- 2)\n}\n";
    const changed = tree.replace("{", "{\n    Stop");
    const folder = folderWith({ ...PROJECT, [TREE]: tree });
    const page = await openStudio(folder);
    const diagram = await pane(page, "Diagram");
    await diagram
      .getByRole("treeitem", { name: /ms <- 1/ })
      .locator(".name")
      .hover();
    await page.mouse.down();
    writeFileSync(join(folder, TREE), changed);
    await diagram.getByRole("treeitem", { name: /^Stop/ }).waitFor();
    const last = diagram.getByRole("treeitem", { name: /ms <- 2/ });
    const { x, y, width, height } = (await last.boundingBox())!;
    await page.mouse.move(x + width / 2, y + height * 0.9, { steps: 4 });
    await page.mouse.up();
    expect((await written(page)).trim()).toBe(changed.trim());
  });
});
