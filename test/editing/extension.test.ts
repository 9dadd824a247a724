import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { activate } from "../../editors/vscode/extension.mjs";
import { packagePath } from "../../src/node/package-path.js";
import { folderWith } from "../support/folders.js";

const { workspace, started } = vi.hoisted(() => ({
  workspace: {} as any,
  started: [] as string[],
}));

vi.mock("vscode", () => ({ workspace, window: {} }));
vi.mock("vscode-languageclient/node", () => ({
  TransportKind: {},
  LanguageClient: class {
    start: () => void;
    constructor(_id, _name, { module }) {
      this.start = () => started.push(module);
    }
  },
}));

const extensionPath = packagePath("editors", "vscode");
beforeEach(() => void started.splice(0));

test("the server starts only once the workspace is trusted", async () => {
  let grant;
  Object.assign(workspace, {
    isTrusted: false,
    onDidGrantWorkspaceTrust: (listener) => (grant = listener),
  });
  await activate({ extensionPath, subscriptions: [] });
  expect(started).toEqual([]);
  await grant();
  expect(started).toEqual([packagePath("dist", "command", "main.cjs")]);
});

test("a project's own Espalier comes first", async () => {
  const command = "node_modules/espalier/dist/command/main.cjs";
  const folder = folderWith({ [command]: "" });
  Object.assign(workspace, {
    isTrusted: true,
    workspaceFolders: [{ uri: { fsPath: join(folder, "trees") } }],
  });
  await activate({ extensionPath });
  expect(started).toEqual([join(folder, command)]);
});

test("the build makes the file that the manifest names", () => {
  const { main } = JSON.parse(readFileSync(join(extensionPath, "package.json"), "utf8"));
  expect(existsSync(join(extensionPath, main))).toBe(true);
});
