import { StateField, type EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { highlightsOf } from "../../../editing/highlight.js";
import { remembered } from "../../../editing/program.js";

const markFor = remembered((look: string) => Decoration.mark({ class: `look-${look}` }));

export function colouring(file: string): Extension {
  const marksOf = ({ doc }: Pick<EditorState, "doc">) =>
    Decoration.set(
      highlightsOf(file, doc.toString()).map(({ from, to, look }) => markFor(look).range(from, to)),
    );
  return StateField.define({
    create: marksOf,
    update: (marks, { docChanged, newDoc }) => (docChanged ? marksOf({ doc: newDoc }) : marks),
    provide: (field) => EditorView.decorations.from(field),
  });
}
