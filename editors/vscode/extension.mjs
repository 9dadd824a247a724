import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { window, workspace } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

const COMMAND = join("dist", "command", "main.cjs");

let client;

function installedAbove(folder) {
  const here = join(folder, "node_modules", "espalier", COMMAND);
  return dirname(folder) === folder ? [here] : [here, ...installedAbove(dirname(folder))];
}

/** The project's own Espalier, so that the editor agrees with `check`, or else the one that holds this extension. */
function findCommand(extensionPath) {
  const folders = workspace.workspaceFolders ?? [];
  const installed = folders.flatMap(({ uri }) => installedAbove(uri.fsPath));
  return [...installed, join(extensionPath, "..", "..", COMMAND)].find(existsSync);
}

async function start({ extensionPath }) {
  const module = findCommand(extensionPath);
  if (!module) {
    return void window.showWarningMessage(
      "Trees are not checked, as Espalier is not installed here. Run `npm install` in the project, and reload the window.",
    );
  }
  client = new LanguageClient(
    "espalier",
    "Espalier",
    { module, args: ["lsp"], transport: TransportKind.stdio },
    { documentSelector: ["btc", "xml", "yaml"].map((language) => ({ scheme: "file", language })) },
  );
  await client.start();
}

/** The server runs the project's config and leaves, so it waits until the workspace is trusted. */
export async function activate(context) {
  if (workspace.isTrusted) await start(context);
  else context.subscriptions.push(workspace.onDidGrantWorkspaceTrust(() => start(context)));
}

export function deactivate() {
  return client?.stop();
}
