import { useRef } from "preact/hooks";
import { Callout } from "../parts/callout.js";
import { reveal } from "../state/view.js";
import { drawn, isTreeOpen } from "./checking.js";
import { choosing, moveSelected, refusal } from "./diagram/actions.js";
import { dragged } from "./diagram/dragging.js";
import { drawing, selected, type Drawing } from "./diagram/drawing.js";
import { gapAfterStep, type Step } from "./diagram/gaps.js";
import { Inspector } from "./diagram/inspector.js";
import { onKeyInPane } from "./diagram/keys.js";
import { Palette } from "./diagram/palette.js";
import { Tree } from "./diagram/tree.js";
import { HistoryTools, Tool } from "./parts.js";

const STEPS: readonly (readonly [Step, name: string, keys: string])[] = [
  ["up", "Move up", "Shift+↑"],
  ["down", "Move down", "Shift+↓"],
  ["out", "Move out of its parent", "Shift+←"],
  ["in", "Move into the node above", "Shift+→"],
];

export function DiagramPane() {
  const now = drawing.value;
  const lastSound = useRef<Drawing | undefined>(undefined);
  const mistake = now?.outline.syntaxError;
  if (!mistake || lastSound.current?.file !== now.file) lastSound.current = now;
  if (!now || (!mistake && now.rows.length === 0)) return <Nothing />;

  const row = selected.value;
  return (
    <div class="diagram-frame" onKeyDown={onKeyInPane}>
      <div class="toolbar tools">
        <button
          type="button"
          class="primary"
          title="Add a node (A)"
          disabled={!!mistake}
          onClick={() => (choosing.value = "add")}
        >
          Add
        </button>
        {STEPS.map(([step, name, keys]) => (
          <Tool
            name={name}
            keys={keys}
            icon={step}
            isOff={!row || !gapAfterStep(row, step)}
            onUse={() => moveSelected(step)}
          />
        ))}
        <span class="spacer" />
        <HistoryTools />
      </div>
      <Tree rows={lastSound.current!.rows} isStale={!!mistake} />
      <div class="outcome" role="status">
        {mistake ? (
          <Callout
            tone="caveat"
            text={`The diagram waits until line ${mistake.span.line} of the text is mended.`}
          >
            <button type="button" onClick={() => reveal(mistake.span)}>
              Show
            </button>
          </Callout>
        ) : (
          refusal.value && <Callout tone="bad" text={refusal.value} />
        )}
      </div>
      {!mistake &&
        (choosing.value || !row || row.item.role === "tree" ? (
          <Palette />
        ) : (
          <Inspector key={`${now.file} ${row.path}`} row={row} />
        ))}
      <Ghost />
    </div>
  );
}

function Nothing() {
  const { file, services } = drawn.value;
  const why = !isTreeOpen.value
    ? "Only a tree has a diagram."
    : /\.ya?ml$/i.test(file)
      ? "A tree in YAML is edited as text."
      : "This file has no tree yet.";
  return <p class="loading">{(services || !isTreeOpen.value) && why}</p>;
}

function Ghost() {
  const now = dragged.value;
  return now ? (
    <div class="ghost box" style={{ left: `${now.x + 12}px`, top: `${now.y + 10}px` }}>
      {now.title}
    </div>
  ) : null;
}
