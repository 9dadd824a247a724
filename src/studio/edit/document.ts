/** The one editor of the open file. The diagram edits through it too, so the two have one history. */

import { isolateHistory, redoDepth, undoDepth } from "@codemirror/commands";
import { EditorState, type Extension, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { batch, effect, signal, untracked } from "@preact/signals";
import { difference, type FileEdit, type TextEdit } from "../../editing/text.js";
import { setText, texts } from "../state/files.js";
import { openFile } from "../state/view.js";
import { work } from "../state/work.js";
import { pathOf } from "../state/workspace.js";
import { checkNow, openSource } from "./checking.js";

export const view = new EditorView();

/** The text's cursor is the diagram's selection too. */
export const cursor = signal(0);
/** The file that the view has. It follows `openFile`, once the view is ready for its marks. */
export const fileInView = signal("");
export const canUndo = signal(false);
export const canRedo = signal(false);

/** The files that are not open, each with its cursor and its history. */
const shelved = new Map<string, EditorState>();
let shown: { readonly file: string; readonly work: unknown } | undefined;
let extensionsFor: (file: string) => Extension = () => [];

const ONE_STEP = { annotations: isolateHistory.of("full") };

function publish(state: EditorState): void {
  cursor.value = state.selection.main.head;
  canUndo.value = undoDepth(state) > 0;
  canRedo.value = redoDepth(state) > 0;
}

const reporter = EditorView.updateListener.of(({ state, docChanged }) =>
  batch(() => {
    if (docChanged && shown) setText(shown.file, state.doc.toString());
    publish(state);
  }),
);

/** What brings a state up to a text that something else has changed. */
function catchUp(state: EditorState, source: string): TransactionSpec[] {
  const text = state.doc.toString();
  return text === source ? [] : [{ changes: difference(text, source), ...ONE_STEP }];
}

function stateOf(file: string): EditorState {
  const doc = texts.peek().get(file) ?? "";
  const state = shelved.get(file);
  if (!state) return EditorState.create({ doc, extensions: [extensionsFor(file), reporter] });
  return state.update(...catchUp(state, doc)).state;
}

function follow(file: string, source: string): void {
  if (shown?.file === file && shown.work === work.peek()) {
    for (const change of catchUp(view.state, source)) view.dispatch(change);
    return;
  }
  if (shown && shown.work === work.peek()) shelved.set(shown.file, view.state);
  else shelved.clear();
  shown = { file, work: work.peek() };
  view.setState(stateOf(file));
  fileInView.value = file;
  view.dispatch({
    effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }),
  });
}

/** From now on the editor shows the open file. Gives the way to end that. */
export function followOpenFile(extensions: typeof extensionsFor): () => void {
  extensionsFor = extensions;
  return effect(() => {
    const [file, source] = [openFile.value, openSource.value, work.value];
    untracked(() => follow(file, source));
  });
}

export function moveCursor(anchor: number, head = anchor): void {
  const inText = (offset: number): number => Math.min(offset, view.state.doc.length);
  view.dispatch({
    selection: { anchor: inText(anchor), head: inText(head) },
    effects: EditorView.scrollIntoView(inText(anchor), { yMargin: 60 }),
  });
}

/** Makes edits, each on the text that the one before it leaves, as one step of the history. */
export function editInSteps(steps: readonly TextEdit[], anchor: number): void {
  view.dispatch(...steps.map((changes) => ({ changes, sequential: true })), {
    selection: { anchor },
    scrollIntoView: true,
    sequential: true,
    ...ONE_STEP,
  });
  checkNow();
}

/** Makes edits all at once. Each file gets them as one step of its own history. */
export function editFiles(edits: readonly FileEdit[]): void {
  batch(() => {
    for (const file of new Set(edits.map((edit) => pathOf(edit.file)))) {
      const change = { changes: edits.filter((edit) => pathOf(edit.file) === file), ...ONE_STEP };
      if (file === shown?.file) view.dispatch(change);
      else {
        shelved.set(file, stateOf(file).update(change).state);
        setText(file, shelved.get(file)!.doc.toString());
      }
    }
  });
  checkNow();
}
