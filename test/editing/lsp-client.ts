import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver/node";
import { startEspalier } from "../support/command.js";

/** An editor's side of the protocol, with the built server at the other end. */
export async function startEditor(folder: string, capabilities: lsp.ClientCapabilities = {}) {
  const server = startEspalier(["lsp", "--stdio"], { cwd: folder, stdio: "pipe" });
  const connection = lsp.createMessageConnection(server.stdout!, server.stdin!);
  const uriOf = (file: string) => pathToFileURL(join(folder, file)).href;
  const latest = new Map<string, lsp.PublishDiagnosticsParams>();
  const waiting = new Set<() => void>();
  const faults: unknown[] = [];
  const registered: lsp.Registration[] = [];
  let version = 0;

  connection.onError((error) => faults.push(error));
  connection.onNotification("window/logMessage", (message) => void faults.push(message));
  connection.onRequest(
    "client/registerCapability",
    (asked: lsp.RegistrationParams) => void registered.push(...asked.registrations),
  );
  connection.onNotification(
    "textDocument/publishDiagnostics",
    (published: lsp.PublishDiagnosticsParams) => {
      latest.set(published.uri, published);
      for (const wake of waiting) wake();
    },
  );
  connection.listen();
  const initialized: lsp.InitializeResult = await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: uriOf(""),
    capabilities,
  });
  await connection.sendNotification("initialized", {});

  /** Sends a notice about a file, and gives the diagnostics for the text that it leaves. */
  function checked(
    method: string,
    file: string,
    document: object,
    rest = {},
  ): Promise<lsp.Diagnostic[]> {
    const [uri, awaited] = [uriOf(file), ++version];
    void connection.sendNotification(method, {
      textDocument: { uri, version, ...document },
      ...rest,
    });
    return new Promise((resolve) => {
      const wake = () => {
        if (latest.get(uri)?.version !== awaited) return;
        waiting.delete(wake);
        resolve(latest.get(uri)!.diagnostics);
      };
      waiting.add(wake);
    });
  }

  return {
    ...initialized,
    server,
    faults,
    registered,
    uriOf,
    diagnostics: (file: string) => latest.get(uriOf(file))?.diagnostics,
    open: (file: string, text: string) =>
      checked("textDocument/didOpen", file, { languageId: "btc", text }),
    change: (file: string, text: string, range?: lsp.Range) =>
      checked("textDocument/didChange", file, {}, { contentChanges: [{ text, range }] }),
    close: (file: string) =>
      connection.sendNotification("textDocument/didClose", { textDocument: { uri: uriOf(file) } }),
    ask: (what: string, file: string, rest = {}): Promise<any> =>
      connection.sendRequest(`textDocument/${what}`, {
        textDocument: { uri: uriOf(file) },
        ...rest,
      }),
    async exit() {
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
    },
  };
}
