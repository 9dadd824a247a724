import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runSession } from "../../src/cli/terminal/monitor-session.js";
import { readRecording } from "../../src/node/desk/recordings.js";
import { packagePath } from "../../src/node/package-path.js";
import { FAKE } from "../support/board-kinds.js";
import { espalier, finished, startEspalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import { WANDERER, Watcher } from "../support/monitoring.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";
import { serveBoard } from "../support/serve.js";
import { PROJECT } from "../xml/support.js";

const cwd = testRobotFolder();
// The fake runs no machine code, and `upload` and `doctor` go by the config.
const config = join(cwd, "espalier.config.ts");
writeFileSync(config, readFileSync(config, "utf8").replace("board:", 'emitter: "js", board:'));
const makeRig = await flashedRigs(FAKE, cwd);
writeFileSync(join(cwd, "trees/main.btc"), WANDERER);
const patiently = { timeout: 60_000, interval: 5 };

async function wanderer() {
  const rig = makeRig();
  await rig.upload(WANDERER);
  return rig;
}

async function served() {
  const rig = await wanderer();
  const server = await serveBoard(rig.board as any);
  onTestFinished(() => server.close());
  return { rig, port: ["--port", server.url] };
}

test("monitor takes commands from a pipe and records; replay agrees, then parts from an edit", async () => {
  const { rig, port } = await served();
  const args = ["monitor", ...port, "--record", "a run.jsonl", "--seconds", "1"];
  const child = startEspalier(args, { cwd });
  child.stdin!.end("start\nnear=200\n");
  const monitored = await finished(child);
  expect(monitored).toMatchObject({ code: 0, stderr: "" });
  expect(monitored.stdout).toMatch(/Set near to 200.*running Cruise; motors 50 50; front 1000 mm/s);
  expect(monitored.stdout).not.toContain("\x1b");
  expect(rig.wheels).toEqual([50, 50]);

  expect(await espalier(["replay", "a run.jsonl", "--html", "run.html"], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No ticks were dropped.\nThe tree does what the robot did"),
  });
  expect(readFileSync(join(cwd, "run.html"), "utf8")).toContain('<script id="run"');

  writeFileSync(join(cwd, "timid.btc"), WANDERER.replace("= 300", "= 1500"));
  expect(await espalier(["replay", "a run.jsonl", "timid.btc"], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/not the text that the robot ran.*They part at tick \d.*Drive/s),
  });

  const recorded = readFileSync(join(cwd, "a run.jsonl"));
  expect(await espalier(args, { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("it is there already"),
  });
  expect(readFileSync(join(cwd, "a run.jsonl"))).toEqual(recorded);
});

test("a tree chosen with --tree is uploaded, and monitor and replay then know which", async () => {
  const { rig, port } = await served();
  const run = (...args: string[]) => espalier(args, { cwd });
  writeFileSync(join(cwd, "two.xml"), PROJECT);
  for (const command of [["build"], ["flash", ...port], ["upload", ...port]]) {
    expect((await run(...command, "two.xml", "--tree", "Dahs")).stderr).toContain("mean `Dash`");
  }
  expect(await run("upload", "two.xml", "--tree", "Dash", ...port)).toMatchObject({ code: 0 });
  await run("start", ...port);
  const monitor = (...args: string[]) => run("monitor", ...port, "--seconds", "1", ...args);
  expect(await monitor("--record", "dash.jsonl")).toMatchObject({ code: 0, stderr: "" });
  expect(rig.wheels).toEqual([90, 90]);
  expect((await monitor("two.xml", "--tree", "Creep")).stderr).toContain("board's tree is not");

  expect(await run("replay", "dash.jsonl")).toMatchObject({ code: 0 });
  expect(await run("replay", "dash.jsonl", "--tree", "Creep")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("drives left 20, right 20, where the robot drove left 90"),
  });
});

describe("once nothing reads its output", () => {
  async function unread(...args: string[]) {
    const { rig, port } = await served();
    rig.drive();
    const child = startEspalier([...args, ...port], { cwd });
    onTestFinished(() => void child.kill());
    child.stdout!.once("data", () => child.stdout!.destroy());
    return { rig, ...(await finished(child)) };
  }

  test("monitor --record records to the end", async () => {
    const args = ["monitor", "--record", "whole.jsonl", "--seconds", "4"];
    expect(await unread(...args)).toMatchObject({ code: 0, stderr: "" });
    const { ticks } = readRecording(join(cwd, "whole.jsonl"));
    expect(ticks.at(-1)!.clock - ticks[0].clock).toBeGreaterThan(3900);
  });

  test("a monitor with nothing else to do quits", async () => {
    expect(await unread("monitor")).toMatchObject({ code: 0, stderr: "" });
  });

  test("doctor waits for no answer", async () => {
    const { code, rig } = await unread("doctor");
    expect([code, rig.motorsLow]).toEqual([0, true]);
  });
});

test("each command that changes the tree says that a stored param still applies", async () => {
  const { port } = await served();
  const warningsOf = async (...args: string[]) =>
    (await espalier([...args, ...port], { cwd })).stderr;
  const warning = "warning: `near` is 120, as stored on the board, and not the tree's";
  await warningsOf("set", "near=120");
  for (const command of ["upload", "rollback", "flash"]) {
    expect(await warningsOf(command), command).toContain(warning);
  }

  const watcher = startEspalier(["upload", "--watch", ...port], { cwd });
  const watched = finished(watcher);
  watcher.stderr!.on("data", (text) => text.includes(warning) && watcher.kill("SIGINT"));
  expect((await watched).code).toBe(0);

  await warningsOf("set", "near=");
  expect(await warningsOf("upload")).not.toContain("stored");
});

test("build and upload --watch keep to the tree chosen with --tree", async () => {
  const { rig, port } = await served();
  const built = async (...args: string[]) => {
    const { code, stdout } = await espalier(["build", ...args], { cwd });
    expect(code).toBe(0);
    return readFileSync(resolve(cwd, /IDE can send (.+)\.$/m.exec(stdout)![1]), "utf8");
  };
  writeFileSync(join(cwd, "both.xml"), PROJECT);
  writeFileSync(join(cwd, "dash.xml"), PROJECT.replace(/.*"Creep".*/, ""));
  const dash = await built("both.xml", "--tree", "Dash");
  expect(dash).toBe(await built("dash.xml"));
  expect(dash).not.toBe(await built("both.xml", "--tree", "Creep"));

  rig.drive();
  const args = ["upload", "both.xml", "--tree", "Dash", "--watch", ...port];
  const child = startEspalier(args, { cwd });
  onTestFinished(() => void child.kill());
  const result = finished(child);
  await vi.waitFor(() => expect(rig.wheels).toEqual([90, 90]), patiently);
  writeFileSync(join(cwd, "both.xml"), PROJECT.replace("90", "75"));
  await vi.waitFor(() => expect(rig.wheels).toEqual([75, 75]), patiently);
  child.kill("SIGINT");
  expect(await result).toMatchObject({ code: 0, stderr: "" });
});

test("monitor --web serves the run, and its page can stop the robot", async () => {
  const { rig, port } = await served();
  rig.drive();
  const child = startEspalier(["monitor", ...port, "--web"], { cwd });
  onTestFinished(() => void child.kill());
  const result = finished(child);
  const url = /http\S+/.exec((await once(child.stdout!, "data"))[0])![0];
  const stop = (origin: string) => fetch(`${url}stop`, { method: "POST", headers: { origin } });

  let events = "";
  for await (const part of (await fetch(`${url}frames`)).body!) {
    if ((events += Buffer.from(part)).includes('"left":50')) break;
  }
  expect((await stop("null")).status).toBe(403);
  expect(rig.motorsLow).toBe(false);
  await stop(new URL(url).origin);
  await vi.waitUntil(() => rig.motorsLow, patiently);
  child.kill("SIGINT");
  expect(await result).toMatchObject({ code: 0, stdout: expect.stringContaining("is stopped.") });
});

test("in a terminal, a variable is typed, Space stops even in a command, and Q quits", async () => {
  const rig = (await wanderer()).drive();
  const input = Object.assign(new PassThrough(), {
    isTTY: true,
    setRawMode: vi.fn().mockReturnThis(),
  });
  let screen = "";
  const write = (text: string) => (screen = stripVTControlCharacters(text));
  const output = { isTTY: true, columns: 100, rows: 30, hasColors: () => true, write };
  const session = runSession((await Watcher.attach(rig)).monitor, { input, output } as any, {});
  const shows = (pattern: RegExp) => vi.waitFor(() => expect(screen).toMatch(pattern), patiently);

  await shows(/running .*0 late.*left motor +50 %.*front +1000 mm.*near +300/s);
  input.write("\rnear=1x\x7f23\r");
  await shows(/near +123 /);
  input.write("\rnea ");
  await shows(/^stopped /m);
  expect(rig.motorsLow).toBe(true);
  input.write("\rq");
  await session;
  expect(input.setRawMode).toHaveBeenLastCalledWith(false);
});

describe("a recording's file", async () => {
  const watcher = await (await Watcher.attach((await wanderer()).drive())).watch(200);
  const lines = [watcher.monitor.header, ...watcher.ticks].map((line) => JSON.stringify(line));
  const text = `${lines.join("\n")}\n`;
  const read = (content: string | Buffer) =>
    readRecording(join(folderWith({ "r.jsonl": content }), "r.jsonl"));

  test.each([
    ["as written", text],
    ["with Windows line endings and a mark", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["as UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["with half a line at its end", `${text}{"clock":12`],
  ])("is read %s", (_, content) => {
    expect(read(content)).toEqual({ header: watcher.monitor.header, ticks: watcher.ticks });
  });

  test.each([
    ["", "is not a recording"],
    ["tree main = Stop\n", "is not a recording"],
    [text.replace('"version":1', '"version":2'), "is a version 2 recording"],
    [`${lines[0]}\n`, "holds no ticks"],
    [`${lines[0]}\n${lines[2]}\n`, ":2: The recording is damaged. `key` is missing"],
    [text.replace(lines[3], "{oops"), ":4: The recording is damaged"],
    [text.replace('"motors":[50,50]', '"motors":[50]'), "`motors` is [ 50 ]"],
  ])("is refused, with the cause, when damaged (%#)", (content, message) => {
    expect(() => read(content)).toThrow(message);
  });

  test("may have a million lines, and no more", () => {
    const padded = "\n".repeat(1_000_000 - lines.length) + text;
    expect(read(padded).ticks).toEqual(watcher.ticks);
    for (const more of [lines[2], `${lines[2]}\n`, `\n${lines[2]}`]) {
      expect(() => read(padded + more)).toThrow("too large: a recording may have 1000000 lines");
    }
  });

  test("is refused past 200 MB", () => {
    const file = join(folderWith({ "r.jsonl": text }), "r.jsonl");
    truncateSync(file, 200 * 1024 * 1024 + 1);
    expect(() => readRecording(file)).toThrow("too large: a recording may have 200 MB");
  });

  test.skipIf(process.platform === "win32").each([
    ["cat r.jsonl", /^Replayed \d+ ticks/],
    ["yes", /may have 200 MB/],
  ])("can come from a pipe: %s", async (source, answer) => {
    writeFileSync(join(cwd, "r.jsonl"), text);
    const script = `${source} | "$0" "$1" replay /dev/stdin trees/main.btc 2>&1`;
    const command = [process.execPath, packagePath("dist", "cli.js")];
    const { stdout } = await finished(spawn("sh", ["-c", script, ...command], { cwd }));
    expect(stdout).toMatch(answer);
  });
});
