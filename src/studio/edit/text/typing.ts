import { closeBrackets } from "@codemirror/autocomplete";
import { bracketMatching, indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, Decoration, type DecorationSet, ViewPlugin } from "@codemirror/view";
import { INDENT } from "../../../language/btc/print.js";
import { dialectOf } from "../../../language/source.js";

const OPENS = /(?:[{(]\s*(?:#.*|\/\/.*)?|<\w(?:[^>]*[^/>])?>\s*)$/;
const CLOSES = /^\s*(?:[})]|<\/)/;

/** A line is indented like the one above it, but for what that opens and this closes. */
const indenting = indentService.of((context, offset) => {
  const line = context.lineAt(offset, 1);
  let above = context.lineAt(
    context.simulatedBreak === line.from ? line.from : Math.max(0, line.from - 1),
    -1,
  );
  while (above.from > 0 && !above.text.trim()) above = context.lineAt(above.from - 1, -1);
  if (line.from === 0) return 0;
  const levels =
    Number(OPENS.test(above.text)) - Number(CLOSES.test(context.textAfterPos(line.from)));
  return Math.max(
    0,
    context.countColumn(above.text, above.text.search(/\S|$/)) + levels * context.unit,
  );
});

/** A line that wraps goes on further in than it began, so that the tree's shape still shows. */
const hangingLines = ViewPlugin.define(
  (view) => {
    const hang = (): DecorationSet => {
      const { doc } = view.state;
      const [first, last] = [
        doc.lineAt(view.viewport.from).number,
        doc.lineAt(view.viewport.to).number,
      ];
      const lines = Array.from({ length: last - first + 1 }, (_, index) => doc.line(first + index));
      const hung = lines.map(({ from, text }) => {
        const style = `--hang: ${Math.min(24, text.search(/[^ ]|$/) + 2)}ch`;
        return Decoration.line({ attributes: { style } }).range(from);
      });
      return Decoration.set(hung);
    };
    const plugin = {
      lines: hang(),
      update({ docChanged, viewportChanged }: { docChanged: boolean; viewportChanged: boolean }) {
        if (docChanged || viewportChanged) plugin.lines = hang();
      },
    };
    return plugin;
  },
  { decorations: ({ lines }) => lines },
);

/** Indentation, brackets and comments, as suits the file. */
export function typing(file: string): Extension {
  const dialect = /\.ts$/i.test(file) ? "code" : dialectOf(file);
  const commentTokens =
    dialect === "xml"
      ? { block: { open: "<!--", close: "-->" } }
      : { line: dialect === "code" ? "//" : "#" };
  const data = {
    commentTokens,
    indentOnInput: /^\s*(?:[})]|<\/)$/,
    closeBrackets: { brackets: ["(", "{", "[", '"'] },
  };
  return [
    EditorState.languageData.of(() => [data]),
    indentUnit.of(dialect === "btc" || dialect === "xml" ? INDENT : "  "),
    indenting,
    indentOnInput(),
    closeBrackets(),
    bracketMatching(),
    EditorView.lineWrapping,
    hangingLines,
  ];
}
