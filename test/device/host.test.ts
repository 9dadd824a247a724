import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { progressBar } from "../../src/cli/robot-output.js";
import { BoardClient } from "../../src/link/client.js";
import { reachBoard } from "../../src/link/flash/flash.js";
import { changeSettings, describeOverrides, describeSettings } from "../../src/link/settings.js";
import { vetBoard } from "../../src/link/vet.js";
import { resolveProject } from "../../src/node/project.js";
import { choosePort } from "../../src/node/serial/find-port.js";
import { explainOpenFailure, openPort } from "../../src/node/serial/open-port.js";
import { findBoard } from "../../src/robot/boards.js";
import { defaultConfig } from "../../src/robot/project.js";
import type { Tunable } from "../../src/runtime/protocol.js";
import { virtualPort } from "../support/board-port.js";
import { FakeEspruino } from "../support/fake-espruino.js";
import { folderWith } from "../support/folders.js";
import { serveConsole } from "../support/serve.js";

describe("choosing a port", () => {
  const pico = { path: "/dev/ttyACM0", vendorId: "2E8A", manufacturer: "Raspberry Pi" };
  const esp = { path: "COM12", vendorId: "10c4" };
  const modem = { path: "/dev/ttyUSB3", vendorId: "12d1", manufacturer: "A modem" };
  const builtIn = { path: "/dev/ttyS0" };

  test("takes the only likely board", () => {
    expect(choosePort([builtIn, modem, pico])).toBe("/dev/ttyACM0");
  });

  test("lists the choices when there are several, or none", () => {
    expect(() => choosePort([pico, modem, esp])).toThrow(
      /--port \/dev\/ttyACM0 +Raspberry Pi\n +--port COM12 +CP210x bridge$/,
    );
    expect(() => choosePort([builtIn, modem])).toThrow(
      /^No board found[^]*board:\n +--port \/dev\/ttyUSB3 +A modem$/,
    );
  });
});

describe("a port that cannot be used", () => {
  test.each([
    ["Error: Device or resource busy, cannot open /dev/ttyACM0", /is busy.*\nClose/],
    ["Error Resource temporarily unavailable Cannot lock port", /is busy/],
    ["Opening COM3: Access denied", /is busy/],
    ["Opening COM3: File not found", /There is no port.*\nPlug/],
    ["Error: Permission denied, cannot open /dev/ttyACM0", /no permission.*\n.*dialout/],
  ])("is explained from `%s`", (message, explanation) => {
    expect(explainOpenFailure("the port", message)).toMatch(explanation);
  });

  test("is missing, or is no serial device", async () => {
    const folder = folderWith();
    await expect(openPort(join(folder, "ttyGone"), 9600)).rejects.toThrow(
      /There is no port .*ttyGone/,
    );
    writeFileSync(join(folder, "notes"), "");
    await expect(openPort(join(folder, "notes"), 9600)).rejects.toThrow(
      /Cannot open .* as a serial port/,
    );
  });

  test("refuses connections, or is no address", async () => {
    const served = await serveConsole(async () => {});
    await served.close();
    await expect(openPort(served.url, 9600)).rejects.toThrow(/nothing is listening/);
    for (const name of ["tcp://127.0.0.1", "tcp://127.0.0.1:99999", "tcp://"]) {
      await expect(openPort(name, 9600)).rejects.toThrow(/Write it as tcp:\/\/host:port/);
    }
  });

  test.each([
    ["upload", (board: FakeEspruino) => BoardClient.connect(virtualPort(board))],
    [
      "flash",
      (board: FakeEspruino) => reachBoard(virtualPort(board), resolveProject(defaultConfig())),
    ],
  ])("is silent, and %s gives up within 6 s", async (_, connect) => {
    const board = new FakeEspruino().stall(Infinity);
    await expect(connect(board)).rejects.toThrow(/opened, but no Espruino answers/);
    expect(board.ms).toBeLessThan(6000);
  });

  test("leads to a board without the firmware, or with another protocol", async () => {
    const board = new FakeEspruino();
    await expect(BoardClient.connect(virtualPort(board))).rejects.toThrow(
      /not running Espalier.*espalier flash/,
    );
    board.evaluate("$E={v:2}");
    await expect(BoardClient.connect(virtualPort(board))).rejects.toThrow(
      /speaks version 2.*espalier flash/,
    );
  });

  test("leads to the wrong board, or to too old an Espruino", () => {
    const vet = (board: string, version: string) => () =>
      vetBoard(findBoard("pico"), { board, version, protocol: 0 });
    expect(vet("ESP32", "2v29")).toThrow(
      /config is for the Espruino Pico, but this one is the ESP32[^]*board: "esp32"/,
    );
    expect(vet("BANGLEJS2", "2v29")).toThrow(/this one is BANGLEJS2[^]*describe it/);
    for (const old of ["2v24.99", "1v99", "2v09", ""])
      expect(vet("PICO_R1_3", old)).toThrow(/too old[^]*2v25/);
    for (const recent of ["2v25", "2v28.31", "3v00"])
      expect(vet("PICO_R1_3", recent)).not.toThrow();
  });
});

describe("settings", () => {
  const stored = { version: 1, name: "Rover", trims: [3, null], params: { near: 300, gone: 1 } };
  const tunable: Tunable[] = [
    ["near", 20, 200],
    ["fast", 21, 0, [false, true]],
    ["place", 22, 1, ["", "hall", "a=b"]],
  ];
  const change = (...params: string[]) => changeSettings(stored, tunable, { params }).params;

  test.each([
    [{ near: 300 }, ["`near` is 300, as stored on the board, and not the tree's 200."]],
    [
      { fast: true, place: "a=b" },
      ["`fast` is true", `the tree's "hall". \`espalier set place=\``],
    ],
    [{ near: 200, fast: false, place: "hall" }, []],
    [{ near: true, fast: 1, place: "attic", gone: 1 }, []],
  ])("are told of where they apply and differ from the tree: %j", (params, lines) => {
    expect(describeOverrides({ ...stored, params }, tunable)).toEqual(
      lines.map((line) => expect.stringContaining(line)),
    );
  });

  test("hold a decimal as millionths, apart from an int of the same name", () => {
    const gains: Tunable[] = [["near/1e6", 20, 60_000]];
    const set = (from, text) => changeSettings(from, gains, { params: [text] });
    expect(describeOverrides(stored, gains)).toEqual([expect.stringMatching(/300 .* no effect/)]);
    const tuned = set(stored, "near=0.07");
    expect(tuned.params).toEqual({ "near/1e6": 70_000, gone: 1 });
    expect(describeSettings(tuned)).toContain("near = 0.07");
    expect(describeOverrides(tuned, gains)).toEqual([expect.stringMatching(/is 0.07, .* 0.06\./)]);
    expect(set(tuned, "near=").params).toEqual({ gone: 1 });
    expect(() => set(stored, "near=0,07")).toThrow(/`near` takes a number .* not `0,07`/);
  });

  test("change only what is named", () => {
    expect(changeSettings(stored, tunable, { trimRight: 0 })).toEqual({ ...stored, trims: [3, 0] });
    expect(change("near=-5", "fast=false", "place=a=b", "gone=")).toEqual({
      near: -5,
      fast: false,
      place: "a=b",
    });
    expect(changeSettings(stored, tunable, { clear: true })).toEqual({
      version: 1,
      trims: [null, null],
      params: {},
    });
  });

  test.each([
    ["naer=1", "no param `naer`. Did you mean `near`?"],
    ["constructor=1", "It has near, fast, place."],
    ["near=0.5", "takes a whole number"],
    ["near=1e3", "takes a whole number"],
    ["near=2147483648", "takes a whole number"],
    ["fast=1", "takes one of false, true"],
    ["place=attic", "takes one of hall, a=b"],
    ["near", "Write it as NAME=VALUE"],
  ])("refuse `%s`", (assignment, reason) => {
    expect(() => change(assignment)).toThrow(reason);
  });
});

test("the progress bar draws on a terminal only", () => {
  const draw = (isTTY: boolean) => {
    const write = vi.fn();
    progressBar("Uploading", { isTTY, write } as any)(100, 300);
    return write.mock.calls.flat();
  };
  expect(draw(true)).toEqual([`\rUploading [${"#".repeat(10)}${"-".repeat(20)}] 100/300 bytes`]);
  expect(draw(false)).toEqual([]);
});
