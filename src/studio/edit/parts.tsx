import { redo, undo } from "@codemirror/commands";
import { useMemo } from "preact/hooks";
import type { Description } from "../../editing/describe.js";
import type { Problem } from "../../editing/editing.js";
import { TONE_MARKS } from "../parts/callout.js";
import { Prose } from "../parts/prose.js";
import { checkNow } from "./checking.js";
import { canRedo, canUndo, editFiles, view } from "./document.js";

const ICONS = {
  undo: "M5.5 3 2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  out: "M13 8H3m4-4L3 8l4 4",
  in: "M3 8h10M9 4l4 4-4 4",
  close: "m4 4 8 8m0-8-8 8",
} as const;

interface ToolProps {
  readonly name: string;
  readonly keys?: string;
  readonly icon?: keyof typeof ICONS;
  /** It stays in the order of tabs, so that using it up does not lose the focus. */
  readonly isOff?: boolean;
  readonly isPressed?: boolean;
  readonly onUse: () => unknown;
}

export function Tool({ name, keys, icon, isOff, isPressed, onUse }: ToolProps) {
  return (
    <button
      type="button"
      class={`quiet tool${icon ? " pictured" : ""}`}
      title={keys ? `${name} (${keys})` : name}
      aria-label={name}
      aria-disabled={isOff}
      aria-pressed={isPressed}
      onClick={() => isOff || onUse()}
    >
      {icon ? (
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d={ICONS[icon]} />
        </svg>
      ) : (
        name
      )}
    </button>
  );
}

export function stepThroughHistory(step: typeof undo): void {
  step(view);
  checkNow();
}

export function HistoryTools() {
  return (
    <>
      <Tool
        name="Undo"
        keys="Ctrl+Z"
        icon="undo"
        isOff={!canUndo.value}
        onUse={() => stepThroughHistory(undo)}
      />
      <Tool
        name="Redo"
        keys="Ctrl+Shift+Z"
        icon="redo"
        isOff={!canRedo.value}
        onUse={() => stepThroughHistory(redo)}
      />
    </>
  );
}

export function Described({ usage, notes }: Description) {
  return (
    <div class="described">
      <code class="usage">{usage}</code>
      {notes.map(({ heading, text }) => (
        <p>
          {heading && <b>{heading}: </b>}
          <Prose text={text} />
        </p>
      ))}
    </div>
  );
}

export function ProblemMark({ severity }: Pick<Problem, "severity">) {
  const tone = severity === "error" ? "bad" : "caveat";
  return (
    <span class={`tone-mark ${tone}`} role="img" aria-label={severity}>
      {TONE_MARKS[tone]}
    </span>
  );
}

/** A mistake in words, with a button for each way to mend it. */
export function ProblemText({
  problem,
  onMended,
}: {
  readonly problem: Problem;
  readonly onMended: () => void;
}) {
  const fixes = useMemo(() => problem.fixes(), [problem]);
  const { message, hint } = problem;
  function mend(index: number): void {
    // The text may have changed since this was drawn.
    if (checkNow().problems.includes(problem)) editFiles(fixes[index].edits);
    onMended();
  }
  return (
    <div class="problem-text">
      <p>
        <Prose
          text={message
            .replace(/^[a-z]/, (letter) => letter.toUpperCase())
            .replace(/(?<![.?])$/, ".")}
        />{" "}
        <span class="soft">{hint && <Prose text={hint} />}</span>
      </p>
      {fixes.map(({ title }, index) => (
        <button type="button" class="mend" onClick={() => mend(index)}>
          <Prose text={title} />
        </button>
      ))}
    </div>
  );
}
