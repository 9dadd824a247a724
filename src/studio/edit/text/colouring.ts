import { StateField, type EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { highlightsOf } from "../../../editing/highlight.js";
import { remembered } from "../../../editing/program.js";

const markFor = remembered((look: string) => Decoration.mark({ class: `look-${look}` }));

/** A browser takes a minus for a hyphen, and would wrap a line after it. */
const NEGATIVE = /(?<![\w<-])-\w+/g;

export function colouring(file: string): Extension {
  function marksOf({ doc }: Pick<EditorState, "doc">) {
    const source = doc.toString();
    const looks = highlightsOf(file, source).map(({ from, to, look }) =>
      markFor(look).range(from, to),
    );
    const unbroken = Array.from(source.matchAll(NEGATIVE), ({ index, 0: text }) =>
      markFor("unbroken").range(index, index + text.length),
    );
    return Decoration.set([...looks, ...unbroken], true);
  }
  return StateField.define({
    create: marksOf,
    update: (marks, { docChanged, newDoc }) => (docChanged ? marksOf({ doc: newDoc }) : marks),
    provide: (field) => EditorView.decorations.from(field),
  });
}
