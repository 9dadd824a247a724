import * as lsp from "vscode-languageserver";
import type { Description } from "../editing/describe.js";
import type { Offer } from "../editing/offers.js";

/** A note may be a user's own comment, in which no sign may become a link, a picture or a tag. */
function asMarkdown(text: string): string {
  return text.replace(
    /(`[^`]+`)|[\\`*_[\]<>#&~|!:]/g,
    (sign, code?: string) => code ?? `\\${sign}`,
  );
}

export function markupOf({ usage, notes }: Description): lsp.MarkupContent {
  const paragraphs = notes.map(
    ({ heading, text }) => (heading ? `**${heading}:** ` : "") + asMarkdown(text),
  );
  const fence = "`".repeat(
    Math.max(2, ...(usage.match(/`+/g) ?? []).map(({ length }) => length)) + 1,
  );
  return {
    kind: lsp.MarkupKind.Markdown,
    value: [`${fence}btc\n${usage}\n${fence}`, ...paragraphs].join("\n\n"),
  };
}

const KINDS: Readonly<Record<Offer["kind"], lsp.CompletionItemKind>> = {
  node: lsp.CompletionItemKind.Class,
  port: lsp.CompletionItemKind.Property,
  variable: lsp.CompletionItemKind.Variable,
  constant: lsp.CompletionItemKind.Constant,
  reading: lsp.CompletionItemKind.Field,
  function: lsp.CompletionItemKind.Function,
  keyword: lsp.CompletionItemKind.Keyword,
  value: lsp.CompletionItemKind.Value,
  file: lsp.CompletionItemKind.File,
};

export function itemOf(
  offer: Offer,
  rank: number,
  range: lsp.Range,
  takesSnippets: boolean,
): lsp.CompletionItem {
  const { label, kind, detail } = offer;
  const snippet = takesSnippets ? offer.snippet : undefined;
  const description = offer.describe?.();
  return {
    label,
    kind: KINDS[kind],
    detail,
    documentation: description && markupOf(description),
    sortText: String(rank).padStart(5, "0"),
    insertTextFormat: snippet ? lsp.InsertTextFormat.Snippet : lsp.InsertTextFormat.PlainText,
    textEdit: { range, newText: snippet ?? label },
  };
}
