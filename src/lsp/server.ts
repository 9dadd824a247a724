import * as lsp from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { UserError } from "../base/errors.js";
import { diagnosticOf, problemsOf, Publisher } from "./diagnostics.js";
import { itemOf, markupOf } from "./presentation.js";
import { Workspace, type OpenTree } from "./workspace.js";

const CAPABILITIES: lsp.ServerCapabilities = {
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: ["(", ".", "<", '"'] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
};

interface About {
  readonly textDocument: lsp.TextDocumentIdentifier;
}

/** Answers an editor until it says to exit. */
export function serve(connection: lsp.Connection): void {
  const documents = new lsp.TextDocuments(TextDocument);
  const workspace: Workspace = new Workspace(
    () => documents.all(),
    () => publisher.refresh(),
  );
  const publisher = new Publisher(
    connection,
    () => documents.all(),
    (uri) => workspace.open(uri),
  );
  let client: lsp.TextDocumentClientCapabilities = {};

  /** Where the user has asked for a change, the reason for a refusal is shown. Elsewhere there is just no answer. */
  function about<Request extends About, Answer>(
    answer: (tree: OpenTree, request: Request) => Answer | undefined,
    { explains = false } = {},
  ): (request: Request) => Promise<Answer | null> {
    return async (request) => {
      try {
        const tree = await workspace.open(request.textDocument.uri);
        return (tree && answer(tree, request)) ?? null;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (explains) throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, error.message);
        return null;
      }
    };
  }

  const offsetIn = ({ file, files }: OpenTree, position: lsp.Position): number =>
    files.offsetAt(file, position);

  connection.onInitialize(({ capabilities }) => {
    client = capabilities.textDocument ?? {};
    const documentFormattingProvider = !client.formatting?.dynamicRegistration;
    const renameProvider = client.rename?.prepareSupport ? CAPABILITIES.renameProvider : true;
    return {
      capabilities: { ...CAPABILITIES, renameProvider, documentFormattingProvider },
      serverInfo: { name: "espalier" },
    };
  });

  // XML and YAML are left to the formatters that the editor has for them.
  connection.onInitialized(() => {
    if (!client.formatting?.dynamicRegistration) return;
    void connection.client.register(lsp.DocumentFormattingRequest.type, {
      documentSelector: [{ pattern: "**/*.btc" }],
    });
  });

  documents.onDidChangeContent(({ document }) => {
    publisher.focus = document.uri;
    workspace.forget();
  });
  documents.onDidClose(() => workspace.forget());
  documents.onDidSave(() => workspace.look());

  connection.onCompletion(
    about((tree, { position }) => {
      const found = tree.editing.complete(tree.file, offsetIn(tree, position));
      const range = found && tree.files.rangeOf({ ...found, file: tree.file });
      const takesSnippets = client.completion?.completionItem?.snippetSupport ?? false;
      return found?.offers.map((offer, rank) => itemOf(offer, rank, range!, takesSnippets));
    }),
  );

  connection.onHover(
    about((tree, { position }) => {
      const found = tree.editing.hover(tree.file, offsetIn(tree, position));
      return (
        found && {
          contents: markupOf(found),
          range: tree.files.rangeOf({ ...found, file: tree.file }),
        }
      );
    }),
  );

  connection.onDefinition(
    about((tree, { position }) => {
      const place = tree.editing.definition(tree.file, offsetIn(tree, position));
      return place && tree.files.locationOf(place);
    }),
  );

  connection.onReferences(
    about((tree, { position, context }) =>
      tree.editing
        .references(tree.file, offsetIn(tree, position))
        .filter(({ role }) => context.includeDeclaration || role !== "defines")
        .map((place) => tree.files.locationOf(place)),
    ),
  );

  connection.onPrepareRename(
    about(
      (tree, { position }) =>
        tree.files.rangeOf({
          ...tree.editing.renameable(tree.file, offsetIn(tree, position)),
          file: tree.file,
        }),
      { explains: true },
    ),
  );

  const rename = about(
    (tree, { position, newName }: lsp.RenameParams) => {
      // A sensor's or a leaf's name would pass for a free one.
      if (!tree.project.robot)
        throw new UserError("Nothing is renamed until the project can be loaded.");
      return tree.files.changesOf(
        tree.editing.rename(tree.file, offsetIn(tree, position), newName),
      );
    },
    { explains: true },
  );
  connection.onRenameRequest((request) => {
    // Edits made for an older text of a file would spoil it.
    workspace.look();
    return rename(request);
  });

  connection.onDocumentFormatting(
    about(({ file, files, editing }) =>
      editing.format(file).map((edit) => files.editOf({ ...edit, file })),
    ),
  );

  connection.onCodeAction(
    about((tree, { range }) => {
      const { file, files } = tree;
      const [from, to] = [offsetIn(tree, range.start), offsetIn(tree, range.end)];
      return problemsOf(tree)
        .filter(
          (problem) =>
            files.uriOf(problem.file) === files.uriOf(file) &&
            problem.from <= to &&
            from <= problem.to,
        )
        .flatMap((problem) =>
          problem.fixes().map(({ title, edits }, _, all) => ({
            title,
            kind: lsp.CodeActionKind.QuickFix,
            diagnostics: [diagnosticOf(problem, tree)],
            isPreferred: all.length === 1,
            edit: files.changesOf(edits),
          })),
        );
    }),
  );

  connection.onShutdown(() => workspace.close());
  process.once("exit", () => workspace.close());
  documents.listen(connection);
  connection.listen();
}
