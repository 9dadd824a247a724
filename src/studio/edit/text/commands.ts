import { signal } from "@preact/signals";
import { TreeError, UserError } from "../../../base/errors.js";
import { counted } from "../../../base/words.js";
import type { Editing } from "../../../editing/editing.js";
import type { Place } from "../../../editing/text.js";
import { attempt } from "../../state/outcome.js";
import { showFile } from "../../state/view.js";
import { pathOf } from "../../state/workspace.js";
import { checkNow } from "../checking.js";
import { editFiles, fileInView, moveCursor, view } from "../document.js";

/** What came of the last command, if that needs saying. */
export const outcome = signal<{ readonly tone: "good" | "bad"; readonly text: string } | undefined>(
  undefined,
);

/** The name that is being changed. */
export const renaming = signal<{ readonly name: string; readonly offset: number } | undefined>(
  undefined,
);

export function forgetCommand(): void {
  outcome.value = renaming.value = undefined;
}

fileInView.subscribe(forgetCommand);

function run(command: (services: Editing, file: string, offset: number) => string | void): boolean {
  const { services, file } = checkNow();
  if (!services) return false;
  const { value, error } = attempt(() => command(services, file, view.state.selection.main.head));
  const refusal =
    error instanceof TreeError
      ? `Mend the mistake on line ${error.diagnostics[0].span.line} first.`
      : error?.message;
  outcome.value = refusal
    ? { tone: "bad", text: refusal }
    : value
      ? { tone: "good", text: value }
      : undefined;
  return true;
}

export function goTo({ file, from, to }: Place): void {
  showFile(file);
  moveCursor(to, from);
  view.focus();
}

export const format = (): boolean =>
  run((services, file) => {
    const edits = services.format(file);
    editFiles(edits.map((edit) => ({ ...edit, file })));
    return edits.length > 0 ? undefined : "It is laid out already.";
  });

export const goToDefinition = (): boolean =>
  run((services, file, offset) => {
    const place = services.definition(file, offset);
    if (!place) throw new UserError("Put the cursor on a name that your files define.");
    goTo(place);
  });

export const beginRename = (): boolean =>
  run((services, file, offset) => {
    const { from, to } = services.renameable(file, offset);
    renaming.value = { name: view.state.sliceDoc(from, to), offset };
  });

export function endRename(): void {
  renaming.value = undefined;
  view.focus();
}

export const renameTo = (name: string): boolean =>
  run((services, file) => {
    const edits = services.rename(file, renaming.peek()!.offset, name);
    const files = new Set(edits.map((edit) => pathOf(edit.file))).size;
    editFiles(edits);
    endRename();
    return `Renamed in ${counted(edits.length, "place")}${files > 1 ? `, in ${files} files` : ""}.`;
  });

export function goToNextProblem(): boolean {
  const { file, problems } = checkNow();
  const { head } = view.state.selection.main;
  const next =
    problems.find((problem) => problem.file !== file || problem.from > head) ?? problems[0];
  if (next) goTo(next);
  return true;
}
