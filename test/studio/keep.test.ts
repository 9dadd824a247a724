import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import type { Page } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { utf8 } from "../../src/base/bytes.js";
import { initProject } from "../../src/node/init/init.js";
import { packagePath } from "../../src/node/package-path.js";
import { writeSite } from "../../src/node/studio/site.js";
import { findBoard } from "../../src/robot/boards.js";
import { fromZip } from "../../src/studio/keep/archive.js";
import { fromFragment } from "../../src/studio/keep/link.js";
import { espalier } from "../support/command.js";
import { FakeEspruino } from "../support/fake-espruino.js";
import { folderWith } from "../support/folders.js";
import { serveBoard } from "../support/serve.js";
import {
  emptyProfile,
  eventually,
  hosted,
  inChromium,
  openStudio,
  pane,
  pose,
  seconds,
  startWith,
  write,
  written,
} from "./studio.js";

const CONFIG = "espalier.config.ts";
const FILES = { [CONFIG]: 'export default { kit: "car" }', "trees/main.btc": "tree main = Stop" };
const OURS = "# Ours: é ✓\ntree main = Drive (left <- 31, right <- 32)";

const fragmentOf = (files = {}, rest = {}) =>
  `#project=${gzipSync(JSON.stringify({ version: 1, name: "Theirs", files: { ...FILES, ...files }, choices: {}, ...rest })).toString("base64url")}`;
const zipOf = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, utf8(text)])));

describe("what comes from a link or a file", () => {
  test.each([
    ["cut short", fragmentOf().slice(0, -3), "damaged"],
    ["not base 64", "#project=%%%", "damaged"],
    ["too long", `#project=${"A".repeat(300_000)}`, "too large"],
    ["small, but huge unpacked", fragmentOf({ "a.btc": " ".repeat(20_000_000) }), "too large"],
    [
      "a room that repeats itself without end",
      fragmentOf({
        "a.yaml": `walls: [&a { path: [${"[1, 1], ".repeat(9000)}] }, ${"*a, ".repeat(9000)}]`,
      }),
      "too large",
    ],
    ["from a newer studio", fragmentOf({}, { version: 2 }), "newer studio"],
    ["of another shape", fragmentOf({ "a.btc": 1 }), "no project"],
    ["with leaves", fragmentOf({ "leaves.ts": "" }), "leaves.ts is not a tree"],
    ["with a path that leaves the project", fragmentOf({ "../a.btc": "" }), "within the project"],
    ["with code in its config", fragmentOf({ [CONFIG]: "export default f()" }), "line 1 is code"],
  ])("a link that is %s is refused", async (_, fragment, why) => {
    await expect(fromFragment(fragment)).rejects.toThrow(why);
  });

  test.each([
    ["startAfterMs", "0"],
    ["leaves", '"trees/main.btc"'],
    ["robot", '"trees/main.btc"'],
  ])("its `%s`, which starts a robot or runs a file, is taken out", async (key, value) => {
    const { bundle, caveats } = await fromFragment(
      fragmentOf({ [CONFIG]: `export default { kit: "car", ${key}: ${value} }` }),
    );
    expect(bundle.files).toEqual(FILES);
    expect(caveats).toEqual([expect.stringContaining(`\`${key}\``)]);
  });

  test("a zip with one character changed is refused", () => {
    const zip = Buffer.from(zipSync({ [CONFIG]: utf8(FILES[CONFIG]) }, { level: 0 }));
    expect(fromZip("", zip).bundle.files).toEqual({ [CONFIG]: FILES[CONFIG] });
    zip.write("xrp", zip.indexOf("car"));
    expect(() => fromZip("", zip)).toThrow("damaged");
  });

  test("a zip opens as people save one, without its code", () => {
    const { bundle, caveats } = fromZip(
      "Mine",
      zipOf({
        [`a b/${CONFIG}`]: `\uFEFF${FILES[CONFIG]}`,
        "a b\\trees\\main.btc": "tree main =\r\nStop",
        "a b/leaves.ts": "f()",
        "a b/node_modules/c.btc": "",
        "__MACOSX/a b/._main.btc": "",
      }),
    );
    expect(bundle.files).toEqual({ ...FILES, "trees/main.btc": "tree main =\nStop" });
    expect(caveats).toEqual([expect.stringContaining("leaves.ts stayed out")]);
  });

  test("a zip that is cut short, too large, or false about its size is refused", () => {
    expect(() => fromZip("", zipOf(FILES).slice(0, -30))).toThrow("damaged");
    const large = Buffer.from(zipOf({ "a.btc": " ".repeat(2_000_000), ...FILES }));
    expect(() => fromZip("", large)).toThrow("too large");
    large.writeUInt32LE(10, large.indexOf("PK\x01\x02") + 24);
    expect(() => fromZip("", large)).toThrow("damaged");
  });
});

inChromium("keeping work", () => {
  async function ours() {
    const page = await openStudio();
    await startWith(page, "Pico car", "Blank");
    await write(page, OURS);
    return page;
  }

  async function downloaded(page: Page) {
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download" }).click();
    const zip = readFileSync(await (await download).path());
    const folder = folderWith(unzipSync(zip));
    const cwd = join(folder, readdirSync(folder)[0]);
    return { zip, cwd, read: (name: string) => readFileSync(join(cwd, name), "utf8") };
  }

  test("it survives a reload, and two tabs see each other's edits", async () => {
    const page = await ours();
    await page.reload();
    await eventually(() => written(page)).toContain("é ✓");
    const second = await page.context().newPage();
    await second.goto(page.url());
    await eventually(() => written(second)).toContain("é ✓");
    await write(second, "# From the second");
    await eventually(() => written(page)).toBe("# From the second");
  });

  test("a link opens in another profile, and opening a link or a file loses no work", async () => {
    const page = await ours();
    await page.getByRole("button", { name: "Share" }).click();
    const other = await emptyProfile();
    await other.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
    await eventually(() => written(other)).toContain("é ✓");
    await other.close();

    await page.goto(page.url() + fragmentOf().slice(0, -9));
    await page.getByText("The link was not opened. It is damaged").waitFor();
    await page.goto(page.url() + fragmentOf({}, { name: "<b>Theirs</b>" }));
    await eventually(() => written(page)).toBe("tree main = Stop");

    await page.getByRole("button", { name: "Projects" }).click();
    const xml =
      '<root BTCPP_format="4"><BehaviorTree ID="Dock"><OpenGripper/></BehaviorTree></root>';
    await page
      .locator("[type=file]")
      .setInputFiles({ name: "dock.xml", mimeType: "text/xml", buffer: Buffer.from(xml) });
    await page.getByRole("button", { name: "Let unknown nodes succeed" }).click();
    await eventually(async () => (await seconds(page))[0]).toBeGreaterThan(0);

    await page.getByRole("button", { name: "Projects" }).click();
    expect(await page.locator(".kept b").allTextContents()).toEqual([
      "dock",
      "<b>Theirs</b>",
      "Blank",
    ]);
    await page.locator(".kept").last().click();
    await eventually(() => written(page)).toContain("é ✓");
  });

  test("when the browser can keep nothing it says so, and lets no other project take this one's place", async () => {
    const page = await ours();
    await page.evaluate(
      "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }; 0",
    );
    await write(page, "# Only here");
    await page.getByText("Download the project to keep it").waitFor();
    await page.goto(page.url() + fragmentOf());
    await page.getByText("Download it first").waitFor();
    expect(await written(page)).toBe("# Only here");
  });

  test("the command line takes a download unchanged, and makes the same run of it", async () => {
    const page = await openStudio();
    await startWith(page, "pico", "Line follower");
    await eventually(async () => (await seconds(page))[0]).toBeGreaterThan(0.6);
    await page.getByRole("slider", { name: "Time" }).fill("500");
    const { cwd, read } = await downloaded(page);
    expect(read("README.md")).toContain("espalier sim --room track\n");
    expect(await espalier(["check"], { cwd })).toEqual({
      code: 0,
      stdout: "Checked 1 file: no errors, no warnings.\n",
      stderr: "",
    });
    expect((await espalier(["wiring"], { cwd })).stdout).toContain("Wiring for the Espruino Pico");
    const { stdout } = await espalier(["sim", "--room", "track", "--seconds", "0.5", "--json"], {
      cwd,
    });
    const [{ end }] = JSON.parse(stdout).runs;
    expect((await pose(page)).slice(0, 2)).toEqual([end.x, end.y]);
    expect(readFileSync(join(cwd, "trees/main.btc"))).toEqual(
      readFileSync(packagePath("trees/line-follower/main.btc")),
    );
  });

  test("a download has the files that `init` gives, is proved, built and flashed, and opens again", async () => {
    const page = await openStudio();
    await startWith(page, "rp2040", "Roamer");
    // The fake board runs no machine code.
    const form = await pane(page, "Robot");
    await form
      .getByRole("group", { name: "Settings" })
      .getByText(/\d+ more/)
      .first()
      .click();
    await form.locator('[name="emitter"]').selectOption("js");
    const { zip, cwd, read } = await downloaded(page);
    const fromInit = folderWith();
    initProject(fromInit, findBoard("rp2040"));
    for (const name of ["tsconfig.json", ".vscode/tasks.json", "espalier-env.d.ts", ".gitignore"])
      expect(read(name), name).toBe(readFileSync(join(fromInit, name), "utf8"));
    expect(JSON.parse(read("package.json"))).toEqual({
      private: true,
      type: "module",
      scripts: { check: "espalier check" },
    });
    const { bundle, caveats } = fromZip("", zip);
    expect([Object.keys(bundle.files), caveats]).toEqual([Object.keys(FILES), []]);

    await page.close();
    const board = await serveBoard(new FakeEspruino().run(400) as any);
    onTestFinished(() => board.close());
    for (const [args, said] of [
      [["prove"], /proved/i],
      [["build"], /Firmware/],
      [["flash", "--port", board.url], /Flashed/],
    ] as const) {
      const { code, stdout, stderr } = await espalier([...args], { cwd });
      expect([code, stdout], stderr).toEqual([0, expect.stringMatching(said)]);
    }
  });

  test("a download of a folder keeps that folder's own package.json and settings", async () => {
    const own = { "package.json": '{ "name": "mine" }', "tsconfig.json": "{}" };
    const page = await openStudio(folderWith({ ...FILES, ...own }));
    const { read } = await downloaded(page);
    expect(Object.keys(own).map(read)).toEqual(Object.values(own));
    expect(() => read("README.md")).toThrow("ENOENT");
  });

  test("a folder whose config is code cannot be a link, and is told what to do instead", async () => {
    const config = 'const kit = "car";\nexport default { kit };';
    const page = await openStudio(folderWith({ ...FILES, [CONFIG]: config }));
    await page.getByRole("button", { name: "Share" }).click();
    await page.getByText(/in a link, as line 1 is code.* Download has the whole/).waitFor();
  });

  test("a hosted copy works under a sub-path, asks nobody else for anything, and works once its server is gone", async () => {
    const site = folderWith();
    writeSite(site);
    const host = await hosted(site);
    const page = await emptyProfile();
    const requests: string[] = [];
    page.context().on("request", (request) => requests.push(request.url()));
    await page.goto(host.url);
    await page.waitForFunction("navigator.serviceWorker.controller");
    host.close();
    await page.reload();
    await startWith(page, "XRP", "Careful squares");
    await eventually(async () => (await seconds(page))[0]).toBeGreaterThan(0.2);
    expect(requests).toContain(`${host.url}studio.js`);
    expect(requests.filter((url) => !url.startsWith(host.url))).toEqual([]);
    expect(host.asked.filter((url) => url.includes("z3/"))).toEqual([]);
  });
});
