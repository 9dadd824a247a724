import {
  autocompletion,
  completionStatus,
  snippet,
  startCompletion,
  type Completion,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { render, type ComponentChild } from "preact";
import type { Offer } from "../../../editing/offers.js";
import { attempt } from "../../state/outcome.js";
import { openFile } from "../../state/view.js";
import { checkNow, type Checked } from "../checking.js";
import { view } from "../document.js";
import { Described, ProblemText } from "../parts.js";

function elementOf(content: ComponentChild): HTMLElement {
  const element = document.createElement("div");
  render(content, element);
  return element;
}

function optionOf(
  { label, kind, detail, snippet: template, describe }: Offer,
  rank: number,
): Completion {
  const fill = template === undefined ? undefined : snippet(template);
  return {
    label,
    detail,
    type: kind,
    sortText: String(rank).padStart(5, "0"),
    apply:
      fill &&
      ((editor, ...rest) => {
        fill(editor, ...rest);
        if (kind === "port") startCompletion(editor);
      }),
    info() {
      const description = describe?.();
      return description ? elementOf(<Described {...description} />) : null;
    },
  };
}

/** Unasked, it offers something only within a word, or where a list of ports or of files begins. */
const complete: CompletionSource = ({ pos, explicit, state }) => {
  const { file, services } = checkNow();
  const found = attempt(() => services?.complete(file, pos)).value;
  if (!found) return null;
  const opensList = found.offers[0]?.kind === "port" ? /\($|, $/ : /["<]$/;
  const isWelcome =
    explicit || found.from < pos || opensList.test(state.sliceDoc(Math.max(0, pos - 2), pos));
  // A word that is complete needs no list, which would take the Enter that is meant to end the line.
  const typed = state.sliceDoc(found.from, pos);
  const isDone =
    !explicit &&
    found.offers.some(({ label, snippet }) => label === typed && (snippet ?? label) === label);
  return isWelcome && !isDone ? { from: found.from, options: found.offers.map(optionOf) } : null;
};

const hover = hoverTooltip(
  ({ state }, offset, side) => {
    if (completionStatus(state)) return null;
    const { file, services } = checkNow();
    const found = attempt(() => services?.hover(file, offset)).value;
    if (!found || (found.from === offset && side < 0) || (found.to === offset && side > 0))
      return null;
    return {
      pos: found.from,
      end: found.to,
      create: () => ({ dom: elementOf(<Described {...found} />) }),
    };
  },
  { hideOnChange: true },
);

export const assistance: Extension = [
  autocompletion({ override: [complete], icons: false }),
  hover,
];

export function underline({ file, source, problems }: Checked): void {
  if (file !== openFile.peek() || source !== view.state.doc.toString()) return;
  const diagnostics = problems
    .filter((problem) => problem.file === file)
    .map((problem): Diagnostic => {
      const { from, to, severity, message } = problem;
      const renderMessage = () =>
        elementOf(<ProblemText problem={problem} onMended={() => view.focus()} />);
      return { from, to, severity, message, renderMessage };
    });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}
