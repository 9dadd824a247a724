import { startCompletion } from "@codemirror/autocomplete";
import { signal } from "@preact/signals";
import { TreeError, UserError } from "../../../base/errors.js";
import { counted } from "../../../base/words.js";
import type { Editing } from "../../../editing/editing.js";
import { at, holds, type Place } from "../../../editing/text.js";
import { dialectOf } from "../../../language/source.js";
import { attempt } from "../../state/outcome.js";
import { readable, texts } from "../../state/files.js";
import { showFile } from "../../state/view.js";
import { pathOf } from "../../state/workspace.js";
import { checkNow, isTreeOpen } from "../checking.js";
import { editFiles, fileInView, moveCursor, view } from "../document.js";

/** What came of the last command, if that needs saying. */
export const outcome = signal<{ readonly tone: "good" | "bad"; readonly text: string } | undefined>(
  undefined,
);

/** The name that is being changed. */
export const renaming = signal<{ readonly name: string; readonly offset: number } | undefined>(
  undefined,
);

/** The places that have a name. They stay while the user goes from one to the next, until an edit moves them. */
export const references = signal<
  { readonly name: string; readonly places: ReturnType<Editing["references"]> } | undefined
>(undefined);

readable.subscribe(() => (references.value = undefined));

export function forgetCommand(): void {
  outcome.value = renaming.value = undefined;
}

fileInView.subscribe(forgetCommand);

function run(command: (services: Editing, file: string, offset: number) => string | void): boolean {
  const { services, file, problems } = checkNow();
  outcome.value = undefined;
  const { value, error } = attempt(() => {
    if (services) return command(services, file, view.state.selection.main.head);
    throw new UserError(
      isTreeOpen.peek() ? problems[0].message : "That is for a tree, and not a room or the config.",
    );
  });
  const refusal =
    error instanceof TreeError
      ? `Mend the mistake on line ${error.diagnostics[0].span.line} first.`
      : error?.message;
  if (refusal) outcome.value = { tone: "bad", text: refusal };
  else if (value) outcome.value = { tone: "good", text: value };
  return true;
}

export function goTo({ file, from, to }: Place): void {
  if (!texts.peek().has(pathOf(file))) {
    const text = `That is in ${pathOf(file)}, which is outside the project.`;
    return void (outcome.value = { tone: "bad", text });
  }
  showFile(file);
  moveCursor(to, from);
  view.focus();
}

export const format = (): boolean =>
  run((services, file) => {
    if (dialectOf(file) !== "btc") throw new UserError("Only a `.btc` file can be formatted.");
    const edits = services.format(file);
    editFiles(edits.map((edit) => ({ ...edit, file })));
    return edits.length > 0 ? undefined : "It is laid out already.";
  });

export const goToDefinition = (): boolean =>
  run((services, file, offset) => {
    const place = services.definition(file, offset);
    if (!place)
      throw new UserError("Put the cursor on a name that your trees or your config define.");
    goTo(place);
  });

export const findReferences = (): boolean =>
  run((services, file, offset) => {
    const places = services
      .references(file, offset)
      .map((place) => ({ ...place, file: pathOf(place.file) }))
      .sort((a, b) => a.file.localeCompare(b.file) || a.from - b.from);
    const here = places.find((place) => place.file === file && holds(place, at(offset)));
    references.value = here && { name: view.state.sliceDoc(here.from, here.to), places };
    if (!here) throw new UserError("Put the cursor on a name.");
  });

export function endReferences(): void {
  references.value = undefined;
  view.focus();
}

export const complete = (): boolean =>
  run((_, file) => {
    if (dialectOf(file) === "yaml")
      throw new UserError("YAML has no completion. A `.btc` or XML file has.");
    startCompletion(view);
  });

export const beginRename = (): boolean =>
  run((services, file, offset) => {
    if (dialectOf(file) !== "btc") throw new UserError("Rename works only in a `.btc` file.");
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
