import { fileURLToPath, pathToFileURL } from "node:url";
import { normalize } from "pathe";
import type * as lsp from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { utf8 } from "../base/bytes.js";
import { readText, type Files } from "../base/files.js";
import type { FileEdit, Place } from "../editing/text.js";
import { loadSource, withLineEndsOf } from "../language/source.js";
import { disk } from "../node/disk.js";

/** There is none for a document that is not a file of this machine. */
export function pathOf(uri: string): string | undefined {
  try {
    return normalize(fileURLToPath(uri));
  } catch {
    return undefined;
  }
}

/** The disk with the editor's unsaved text over it, at one moment, and the protocol's places in it. */
export class OpenFiles implements Files {
  private readonly open = new Map<string, TextDocument>();
  private readonly sources = new Map<string, TextDocument>();

  constructor(documents: readonly TextDocument[]) {
    for (const document of documents) {
      const path = pathOf(document.uri);
      if (path) this.open.set(disk.identityOf(path), document);
    }
  }

  identityOf = disk.identityOf;

  documentOf(file: string): TextDocument | undefined {
    return this.open.get(disk.identityOf(file));
  }

  sizeOf(file: string): number {
    return this.documentOf(file) ? this.read(file).length : disk.sizeOf(file);
  }

  read(file: string): Uint8Array {
    const document = this.documentOf(file);
    return document ? utf8(document.getText()) : disk.read(file);
  }

  uriOf(file: string): string {
    return this.documentOf(file)?.uri ?? pathToFileURL(file).href;
  }

  /** A source has the file's own lines and columns, but for a byte-order mark that an editor shows. */
  private sourceOf(file: string): TextDocument {
    if (!this.sources.has(file))
      this.sources.set(file, TextDocument.create("", "", 0, loadSource(this, file)));
    return this.sources.get(file)!;
  }

  private markBefore(file: string, line: number): number {
    return Number(line === 0 && !!this.documentOf(file)?.getText().startsWith("\uFEFF"));
  }

  offsetAt(file: string, { line, character }: lsp.Position): number {
    return this.sourceOf(file).offsetAt({
      line,
      character: Math.max(0, character - this.markBefore(file, line)),
    });
  }

  rangeOf({ file, from, to }: Place): lsp.Range {
    const [start, end] = [from, to].map((offset) => {
      const { line, character } = this.sourceOf(file).positionAt(offset);
      return { line, character: character + this.markBefore(file, line) };
    });
    return { start, end };
  }

  locationOf(place: Place): lsp.Location {
    return { uri: this.uriOf(place.file), range: this.rangeOf(place) };
  }

  editOf(edit: FileEdit): lsp.TextEdit {
    const newText = withLineEndsOf(readText(this, edit.file), edit.insert);
    return { range: this.rangeOf(edit), newText };
  }

  changesOf(edits: readonly FileEdit[]): lsp.WorkspaceEdit {
    const changes: Record<string, lsp.TextEdit[]> = {};
    for (const edit of edits) (changes[this.uriOf(edit.file)] ??= []).push(this.editOf(edit));
    return { changes };
  }
}
