import { acceptCompletion, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { Prec, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  tooltips,
  type Rect,
} from "@codemirror/view";
import { html } from "../../../views/page/dom.js";
import { moveCursor } from "../document.js";
import { assistance } from "./assistance.js";
import { colouring } from "./colouring.js";
import {
  beginRename,
  complete,
  findReferences,
  forgetCommand,
  format,
  goToDefinition,
  goToNextProblem,
} from "./commands.js";
import { margins, toggleBreakpointOn } from "./margins.js";
import { typing } from "./typing.js";

/** Tooltips stand outside the pane, which would cut them off. */
const TIPS = document.body.appendChild(html("div", { id: "tips" }));

/** Nothing may cover Stop. */
function belowHeader({ dom }: EditorView): Rect {
  return {
    top: dom.getBoundingClientRect().top,
    left: 4,
    right: innerWidth - 4,
    bottom: innerHeight,
  };
}

function focusFix({ dom }: EditorView): boolean {
  dom.closest(".pane")?.querySelector<HTMLElement>(".problem-bar .mend")?.focus();
  return true;
}

/** Tab leaves the editor, unless it takes a completion or goes to a snippet's next field. */
const KEYS = keymap.of([
  { key: "Tab", run: acceptCompletion },
  { key: "Shift-Alt-f", run: format },
  { key: "F2", run: beginRename },
  { key: "F8", run: goToNextProblem },
  { key: "F9", run: ({ state }) => toggleBreakpointOn(state.selection.main.head) },
  { key: "F12", run: goToDefinition, shift: findReferences },
  { key: "Mod-.", run: focusFix },
  ...closeBracketsKeymap,
  ...defaultKeymap,
  ...historyKeymap,
  ...searchKeymap,
]);

const clickToDefinition = EditorView.domEventHandlers({
  mousedown(event, view) {
    const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
    if (offset === null) return false;
    moveCursor(offset);
    return goToDefinition();
  },
});

const clearOutcome = EditorView.updateListener.of(({ docChanged, selectionSet }) => {
  if (docChanged || selectionSet) forgetCommand();
});

export function extensionsFor(file: string): Extension {
  return [
    EditorView.contentAttributes.of({ "aria-label": file }),
    tooltips({ parent: TIPS, tooltipSpace: belowHeader }),
    history(),
    drawSelection(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    colouring(file),
    typing(file),
    margins,
    // Ahead of the completion's own key, which says nothing where it has nothing.
    Prec.highest(keymap.of([{ key: "Ctrl-Space", run: complete }])),
    assistance,
    KEYS,
    clickToDefinition,
    clearOutcome,
  ];
}
