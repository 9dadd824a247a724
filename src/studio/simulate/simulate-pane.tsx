import { computed, signal } from "@preact/signals";
import { TreeError } from "../../base/errors.js";
import { UNWRITTEN_LEAF } from "../../compiler/check/definitions.js";
import { dialectOf } from "../../language/source.js";
import { Callout } from "../parts/callout.js";
import { RunView } from "../parts/run-view.js";
import { Trouble } from "../parts/trouble.js";
import { configError } from "../state/robot.js";
import { BUILT_IN_ROOMS } from "../state/shipped.js";
import { treeError } from "../state/tree.js";
import { framesByPane, showPane } from "../state/view.js";
import { choose, stubs } from "../state/work.js";
import { makeMovable } from "./dragging.js";
import { ownRooms, room, roomName } from "./rooms.js";
import { pause, restart, run, runError, yieldsToRobot } from "./run.js";
import { Tuning } from "./tuning.js";

/** How long something that has happened stays over the room. */
const NEWS_MS = 2500;

const YIELDING =
  "The simulation is off while a robot is connected, as this project's own code could hold up Stop. Disconnect to simulate.";

const refusal = signal("");

function refused(why: string): void {
  refusal.value = why;
  setTimeout(() => refusal.peek() === why && (refusal.value = ""), 2 * NEWS_MS);
}

const lastEvent = computed(() => {
  const ms = framesByPane.value.simulate?.frame.ms ?? 0;
  const event = run.value?.player.events.findLast((each) => each.kind !== "log" && each.ms <= ms);
  return event && ms - event.ms < NEWS_MS ? event : undefined;
});

/** What keeps the wheels still, for as long as it does. */
const hindrance = computed(() => {
  const { why, kind } = framesByPane.value.simulate?.frame.state ?? {};
  return why && `${kind === "fault" ? "Stopped by a fault" : "The motors are held"}: ${why}`;
});

const pauseText = computed(() =>
  pause.value && pause.value.frame === framesByPane.value.simulate?.frame ? pause.value.text : "",
);

export function SimulatePane() {
  const now = run.value;
  return (
    <>
      {!now && (
        <div class="toolbar">
          <Tools />
        </div>
      )}
      <div class="over-room" aria-live="polite">
        <News />
      </div>
      {now && (
        <RunView
          pane="simulate"
          scene={now.scene}
          player={now.player}
          tools={<Tools />}
          firstTab="Tune"
          onRoom={(view) => makeMovable(view, now.scene.world!, now.player, refused)}
        >
          <Tuning run={now} />
        </RunView>
      )}
    </>
  );
}

function Tools() {
  const own = BUILT_IN_ROOMS.has(roomName.value)
    ? ownRooms.value
    : [...new Set([...ownRooms.value, roomName.value])];
  return (
    <>
      <select
        aria-label="Room"
        value={roomName.value}
        onChange={({ currentTarget }) => choose({ room: currentTarget.value })}
      >
        {[...own, ...BUILT_IN_ROOMS.keys()].map((name) => (
          <option key={name} value={name}>
            {name.replace(/^rooms\//, "")}
          </option>
        ))}
      </select>
      <button type="button" onClick={restart} disabled={!run.value}>
        Restart
      </button>
    </>
  );
}

function News() {
  if (yieldsToRobot.value) return <Callout tone="caveat" text={YIELDING} />;
  const after = run.value ? "This is the last good run." : "";
  if (configError.value) {
    return (
      <Trouble error={configError.value} after={after}>
        <button type="button" onClick={() => showPane("robot")}>
          Show
        </button>
      </Trouble>
    );
  }
  const error = treeError.value ?? room.value.error;
  if (error) {
    const lacksNodes =
      error instanceof TreeError &&
      error.diagnostics.some(
        ({ code, span, hint }) =>
          code === UNWRITTEN_LEAF ||
          hint?.includes("`--stubs`") ||
          (code === "unknown-node" && dialectOf(span.file) !== "btc"),
      );
    return (
      <Trouble error={error} after={after}>
        {lacksNodes && !stubs.value && (
          <button type="button" onClick={() => choose({ stubs: true })}>
            Let unknown nodes succeed
          </button>
        )}
      </Trouble>
    );
  }
  if (runError.value) return <Trouble error={runError.value} />;
  if (refusal.value || pauseText.value)
    return <Callout tone="caveat" text={refusal.value || pauseText.value} />;
  if (hindrance.value) return <Callout tone="bad" text={hindrance.value} />;
  const event = lastEvent.value;
  if (!event) return null;
  const text = event.text[0].toUpperCase() + event.text.slice(1);
  return (
    <Callout tone={event.kind === "goal" || event.kind === "note" ? "good" : "bad"} text={text} />
  );
}
