import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { TextDocument } from "vscode-languageserver-textdocument";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../support/folders.js";
import { startEditor } from "./lsp-client.js";

const config = (more = "") => `${more}\nexport default { kit: "xrp" };`;
const LEAVES = `import { action, int, SUCCESS } from "espalier";
export const Beep = action({ inputs: { hz: int() }, tick: () => SUCCESS });`;
const LIBRARY = "tree Back = Straight (mm <- -gap)\n";
const MAIN =
  'import "lib.btc"\nparam gap = 10cm\ntree main = Sequence {\n    Beep (hz <- gap)\n    Back\n}\n';
const PROJECT = {
  "espalier.config.ts": config(),
  "leaves.ts": LEAVES,
  "trees/main.btc": MAIN,
  "trees/lib.btc": LIBRARY,
};
const WAIT = { timeout: 60_000 };

async function editorIn(files: Record<string, string>, capabilities = {}) {
  const folder = folderWith(files);
  const editor = await startEditor(folder, capabilities);
  onTestFinished(() => {
    editor.server.kill();
    expect(editor.faults).toEqual([]);
  });
  const messages = (file: string) =>
    editor
      .diagnostics(file)
      ?.map(({ message }) => message)
      .join("\n");
  return {
    ...editor,
    messages,
    save: (file: string, text: string) => writeFileSync(join(folder, file), text),
  };
}

const at = (line: number, character: number) => ({ position: { line, character } });
const range = (line: number, from: number, to: number) => ({
  start: { line, character: from },
  end: { line, character: to },
});
const applied = (text: string, edits) =>
  TextDocument.applyEdits(TextDocument.create("", "", 0, text), edits);

test("it serves unsaved text, across imports, with the project's robot and leaves", async () => {
  const editor = await editorIn(PROJECT, {
    textDocument: { completion: { completionItem: { snippetSupport: true } } },
  });
  const { ask, uriOf } = editor;
  const [main, library] = ["trees/main.btc", "trees/lib.btc"];
  expect(await editor.open(main, MAIN)).toEqual([]);
  expect(await editor.open(library, LIBRARY)).toEqual([]);

  await editor.change(library, "Bak", range(0, 5, 9));
  await expect
    .poll(() => editor.messages(main), WAIT)
    .toBe("unknown node `Back`\nDid you mean `Bak`?");
  const [fix] = await ask("codeAction", main, {
    range: range(4, 5, 5),
    context: { diagnostics: [] },
  });
  expect(fix.edit.changes).toEqual({ [uriOf(main)]: [{ range: range(4, 4, 8), newText: "Bak" }] });
  await editor.close(library);
  await expect.poll(() => editor.messages(main), WAIT).toBe("");

  const offers = await ask("completion", main, at(4, 6));
  expect(offers.find(({ label }) => label === "Turn").textEdit).toEqual({
    range: range(4, 4, 6),
    newText: "Turn (degrees <- ${1:90})",
  });
  expect((await ask("hover", main, at(2, 13))).contents.value).toContain(
    "**The child fails:** Failure",
  );
  expect(await ask("definition", main, at(4, 5))).toEqual({
    uri: uriOf(library),
    range: range(0, 5, 9),
  });
  expect(await ask("definition", main, at(3, 5))).toEqual({
    uri: uriOf("leaves.ts"),
    range: range(1, 13, 17),
  });
  const references = await ask("references", main, {
    ...at(1, 7),
    context: { includeDeclaration: false },
  });
  expect(references.map(({ uri }) => uri)).toEqual([uriOf(main), uriOf(library)]);
  const { changes } = await ask("rename", main, { ...at(1, 7), newName: "room" });
  expect(applied(LIBRARY, changes[uriOf(library)])).toBe(LIBRARY.replace("gap", "room"));
  expect(applied(MAIN, changes[uriOf(main)])).toBe(MAIN.replaceAll("gap", "room"));
  await expect(ask("rename", main, { ...at(1, 7), newName: "Beep" })).rejects.toThrow(
    "one of the project's leaves",
  );
  await expect(ask("prepareRename", main, at(2, 13))).rejects.toThrow("built-in");

  editor.save(library, "tree Back = Stpo");
  await expect.poll(() => editor.messages(library), WAIT).toContain("unknown node `Stpo`");
  await editor.close(main);
  await expect.poll(() => editor.messages(library), WAIT).toBe("");

  const exited = once(editor.server, "exit");
  await editor.exit();
  expect((await exited)[0]).toBe(0);
});

test("CRLF, a byte-order mark and characters outside the BMP give right places", async () => {
  const editor = await editorIn({});
  const text = '\uFEFFtree main = Sequnce {\r\n  Log (text <- "🤖", a <- frnt)   # 🤖\r\n}';
  const found = await editor.open("a.btc", text);
  expect(found.map((each) => each.range)).toEqual([range(0, 13, 20), range(1, 26, 30)]);
  const fixes = await editor.ask("codeAction", "a.btc", {
    range: { start: at(0, 0).position, end: at(2, 0).position },
    context: { diagnostics: [] },
  });
  const edits = fixes.flatMap(({ edit }) => edit.changes[editor.uriOf("a.btc")]);
  expect(applied(text, edits)).toBe(text.replace("Sequnce", "Sequence").replace("frnt", "front"));
  expect(applied(text, await editor.ask("formatting", "a.btc", { options: {} }))).toBe(
    '\uFEFFtree main = Sequnce {\r\n    Log (text <- "🤖", a <- frnt)   # 🤖\r\n}\r\n',
  );
});

test("it follows the config and the leaves, whatever their code does", async () => {
  const noisy = `import { writeSync } from "node:fs";
console.log("Content-Length: 5\\r\\n\\r\\n"); writeSync(1, "noise"); setInterval(() => console.log("more"), 1);`;
  const editor = await editorIn({ ...PROJECT, "espalier.config.ts": "export default { kit: " });
  const main = "trees/main.btc";
  const said = () => expect.poll(() => editor.messages(main), WAIT);
  const [problem, ...others] = await editor.open(main, MAIN);
  expect(problem).toMatchObject({
    code: "config",
    message: expect.stringContaining("espalier.config.ts"),
  });
  expect(others).toEqual([]);
  await expect(editor.ask("rename", main, { ...at(1, 7), newName: "front" })).rejects.toThrow(
    "until the project can be loaded",
  );

  editor.save("espalier.config.ts", config(noisy));
  await said().toBe("");
  editor.save("leaves.ts", LEAVES.replace("hz", "pitch"));
  await said().toContain("`Beep` has no port `hz`");
  editor.save("espalier.config.ts", config("process.exit(3);"));
  await said().toMatch(/ended the process, with the status 3[^]*no port `hz`/);
});

test("a tree that does not fit the board is told, by the config as it is now", async () => {
  const withPool = (nodes: number) => `export default { kit: "xrp", pools: { nodes: ${nodes} } };`;
  const editor = await editorIn({ ...PROJECT, "espalier.config.ts": withPool(1) });
  const said = () => expect.poll(() => editor.messages("trees/main.btc"), WAIT);
  await editor.open("trees/main.btc", MAIN);
  await said().toMatch(/does not fit the .* words of the nodes pool, and there are 1\n.*raise/);
  editor.save("espalier.config.ts", withPool(2));
  await said().toContain("words of the nodes pool, and there are 2");
});

test("XML and YAML are checked only if they hold trees, and are left to other formatters", async () => {
  const editor = await editorIn(
    {},
    { textDocument: { formatting: { dynamicRegistration: true } } },
  );
  void editor.open("pom.xml", "<project/>");
  void editor.open("room.yaml", "size: [1, 1]");
  const xml = await editor.open(
    "a.xml",
    '<root BTCPP_format="4"><BehaviorTree><Stpo/></BehaviorTree></root>',
  );
  const yaml = await editor.open("a.yaml", "behavior_tree:\n  type: Stpo");
  expect([...xml, ...yaml].map((each) => each.range)).toEqual([range(0, 38, 42), range(1, 8, 12)]);
  expect([editor.diagnostics("pom.xml"), editor.diagnostics("room.yaml")]).toEqual([
    undefined,
    undefined,
  ]);
  expect(editor.capabilities.documentFormattingProvider).toBe(false);
  expect(editor.registered[0].registerOptions).toEqual({
    documentSelector: [{ pattern: "**/*.btc" }],
  });
  expect(await editor.open("big.btc", "#".repeat(1_100_000))).toMatchObject([
    { code: "unreadable" },
  ]);
});
