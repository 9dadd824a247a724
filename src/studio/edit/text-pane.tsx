import { effect, untracked } from "@preact/signals";
import { basename } from "pathe";
import { useLayoutEffect, useRef } from "preact/hooks";
import { at, holds, Lines } from "../../editing/text.js";
import { Callout } from "../parts/callout.js";
import { Mounted } from "../parts/mounted.js";
import { texts } from "../state/files.js";
import { revealed } from "../state/view.js";
import { checked, openSource } from "./checking.js";
import { cursor, followOpenFile, moveCursor, view } from "./document.js";
import { HistoryTools, ProblemMark, ProblemText, Tool } from "./parts.js";
import { underline } from "./text/assistance.js";
import {
  beginRename,
  endRename,
  findReferences,
  format,
  goTo,
  goToDefinition,
  goToNextProblem,
  outcome,
  renameTo,
  renaming,
} from "./text/commands.js";
import { extensionsFor } from "./text/extensions.js";
import { keepMarginsUpToDate } from "./text/margins.js";
import { References } from "./text/references.js";

function goToWhatIsRevealed(): () => void {
  const earlier = revealed.peek();
  return revealed.subscribe((span) => {
    if (!span || span === earlier) return;
    // By then the pane is in sight, and has the file.
    requestAnimationFrame(() => {
      const { from, to } = new Lines(openSource.peek()).placeOf(span);
      moveCursor(to, from);
      view.focus();
    });
  });
}

export function TextPane() {
  useLayoutEffect(() => {
    const endings = [
      followOpenFile(extensionsFor),
      effect(() => {
        const now = checked.value;
        untracked(() => underline(now));
      }),
      keepMarginsUpToDate(),
      goToWhatIsRevealed(),
    ];
    return () => endings.forEach((end) => end());
  }, []);
  return (
    <>
      <div class="toolbar tools">
        <Tool name="Format" keys="Shift+Alt+F" onUse={format} />
        <Tool name="Rename" keys="F2" onUse={beginRename} />
        <Tool name="Definition" keys="F12, or Ctrl+click" onUse={goToDefinition} />
        <Tool name="References" keys="Shift+F12" onUse={findReferences} />
        <span class="spacer" />
        <HistoryTools />
      </div>
      {renaming.value && <RenameForm name={renaming.value.name} />}
      <Mounted element={view.dom} />
      <References />
      <div class="outcome" role="status">
        {outcome.value && <Callout {...outcome.value} />}
      </div>
      <ProblemBar />
    </>
  );
}

function RenameForm({ name }: { readonly name: string }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current!.focus();
    input.current!.select();
  }, [name]);
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    renameTo(input.current!.value.trim());
  }
  return (
    <form
      class="toolbar renaming"
      onSubmit={submit}
      onKeyDown={({ key }) => key === "Escape" && endRename()}
    >
      <label>
        New name{" "}
        <input ref={input} defaultValue={name} required spellcheck={false} autocapitalize="off" />
      </label>
      <button type="submit" class="primary">
        Rename everywhere
      </button>
      <Tool name="Cancel" keys="Escape" icon="close" onUse={endRename} />
    </form>
  );
}

/** One mistake at a time: that at the cursor, or else the first error. */
function ProblemBar() {
  const { file, problems } = checked.value;
  const problem =
    problems.find((each) => each.file === file && holds(each, at(cursor.value))) ??
    problems.find(({ severity }) => severity === "error") ??
    problems.at(0);
  const line = texts
    .peek()
    .get(problem?.file ?? "")
    ?.slice(0, problem?.from)
    .split("\n").length;
  return (
    <div class="problem-bar" role="group" aria-label="Mistakes">
      {problem ? (
        <>
          <ProblemMark severity={problem.severity} />
          <button type="button" class="quiet whereabouts" onClick={() => goTo(problem)}>
            {problem.file === file ? "Line " : `${basename(problem.file)}:`}
            {line}
          </button>
          <ProblemText problem={problem} onMended={() => view.focus()} />
          {problems.length > 1 && (
            <button
              type="button"
              class="quiet whereabouts"
              title="Go to the next (F8)"
              onClick={goToNextProblem}
            >
              {problems.indexOf(problem) + 1} of {problems.length} ›
            </button>
          )}
        </>
      ) : (
        <>
          <span class="tone-mark good" aria-hidden="true">
            ✓
          </span>
          <span class="soft">No mistakes</span>
        </>
      )}
    </div>
  );
}
