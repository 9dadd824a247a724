import { computed, effect, signal } from "@preact/signals";
import { TreeError } from "../../base/errors.js";
import { Editing, PAUSE_MS, type Problem } from "../../editing/editing.js";
import { Lines } from "../../editing/text.js";
import { isTreeFile, TREE_ENDINGS } from "../../editing/tree-files.js";
import { limitsOf } from "../../robot/too-large.js";
import { parseRoom } from "../../world/room-file.js";
import { configFile, dataFiles, files, isRoom, texts } from "../state/files.js";
import { attempt } from "../state/outcome.js";
import { configError, project, shape } from "../state/robot.js";
import { treeFile } from "../state/tree.js";
import { openFile } from "../state/view.js";
import { stubs } from "../state/work.js";
import { pathOf } from "../state/workspace.js";
import { manual } from "./manual.js";

/** The services, on the text as it is now. */
export const editing = computed(() => {
  const trees = dataFiles.value.filter((file) => isTreeFile(file, texts.value.get(file)!));
  return new Editing({
    files,
    treeFiles: [...new Set([treeFile.value, ...trees])],
    shape: shape.value,
    limits: project.value && limitsOf(project.value),
    stubs: stubs.value,
    configFile: configFile.value,
    manual,
  });
});

export const openSource = computed(() => texts.value.get(openFile.value) ?? "");

/** Whether the open file is neither a room nor the config. */
export const isTreeOpen = computed(
  () => TREE_ENDINGS.test(openFile.value) && !isRoom(openFile.value, openSource.value),
);

export interface Checked {
  readonly file: string;
  readonly source: string;
  /** The open file's come first. */
  readonly problems: readonly Problem[];
  /** There are none for a file that is no tree, or that cannot be read. */
  readonly services?: Editing;
}

function problemsIn(error: Error | undefined, file: string, source: string): Problem[] {
  if (!error) return [];
  const lines = new Lines(source);
  const span = { file, line: 1, column: 1, length: 1 };
  const whole = { severity: "error", code: "unreadable", message: error.message, span } as const;
  const diagnostics = error instanceof TreeError ? error.diagnostics : [whole];
  return diagnostics.map((each) => ({
    ...each,
    ...lines.placeOf(each.span),
    file,
    fixes: () => [],
  }));
}

function check(file: string, source: string): Omit<Checked, "file" | "source"> {
  if (!isTreeOpen.peek()) {
    const error =
      file === configFile.peek()
        ? configError.peek()
        : attempt(() => parseRoom(file, source)).error;
    return { problems: problemsIn(error, file, source) };
  }
  const services = editing.peek();
  const { value, error } = attempt(() => services.problems(file));
  if (!value) return { problems: problemsIn(error, file, source) };
  const problems = value.map((problem) => ({ ...problem, file: pathOf(problem.file) }));
  return { problems: inOrder(problems, file), services };
}

function inOrder(problems: readonly Problem[], file: string): Problem[] {
  return problems.toSorted(
    (a, b) =>
      Number(b.file === file) - Number(a.file === file) ||
      (a.file === b.file ? a.from - b.from : 0),
  );
}

/** What the text shows. It follows an edit at once, but lets the keystroke be drawn first. */
export const checked = signal<Checked>({ file: "", source: "", problems: [] });

/** What the diagram shows: the same a moment later, so that mistakes do not wait for its rows. */
export const drawn = signal(checked.peek());

let timer: ReturnType<typeof setTimeout> | undefined;

function checkText(): void {
  if (timer === undefined) return;
  clearTimeout(timer);
  timer = undefined;
  const [file, source] = [openFile.peek(), openSource.peek()];
  checked.value = { file, source, ...check(file, source) };
  setTimeout(() => (drawn.value = checked.peek()));
  setTimeout(checkSize, PAUSE_MS, checked.peek());
}

function checkSize(before: Checked): void {
  if (before !== checked.peek()) return;
  const { value: found } = attempt(() => before.services?.sizeProblem(before.file));
  if (!found) return;
  const problems = [...before.problems, { ...found, file: pathOf(found.file) }];
  drawn.value = checked.value = { ...before, problems: inOrder(problems, before.file) };
}

/** Brings both up to date. */
export function checkNow(): Checked {
  checkText();
  return (drawn.value = checked.peek());
}

effect(() => {
  void [editing.value, openFile.value, configError.value];
  timer ??= setTimeout(checkText);
});
