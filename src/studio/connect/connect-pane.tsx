import { useMemo } from "preact/hooks";
import { BOARDS } from "../../robot/boards.js";
import { SetForm } from "../../views/page/live/set-form.js";
import type { Player } from "../../views/page/player.js";
import { Callout } from "../parts/callout.js";
import { RunView } from "../parts/run-view.js";
import { project } from "../state/robot.js";
import { framesByPane } from "../state/view.js";
import { fetchedLog, logFetching } from "./black-box.js";
import { connection, type Busy } from "./connection.js";
import { LogView } from "./log-view.js";
import { hasWebSerial } from "./serial-port.js";
import { standing } from "./standing.js";
import { FLASH, UPLOAD } from "./tasks.js";

const NO_WEB_SERIAL =
  "This browser has no Web Serial, so it cannot reach a robot. Chrome and Edge have it, on a computer or a Chromebook. All else in the studio works here.";
const NOT_SECURE =
  "A browser lets a page reach a robot only if it came over HTTPS, or from this computer. All else in the studio works here.";
const UNSAVED_RUN =
  "The robot's last run is still in its memory, and watching would write over it. Black box fetches it.";

export function ConnectPane() {
  if (!hasWebSerial()) {
    return (
      <div class="sheet">
        <Callout tone="caveat" text={isSecureContext ? NO_WEB_SERIAL : NOT_SECURE} />
      </div>
    );
  }
  const [run, log] = [connection.run.value, fetchedLog.value];
  return (
    <>
      <Controls />
      <div class={run || log ? "sheet above-run" : "sheet"}>
        <News />
        {!connection.isConnected && !run && !log && <FirstSteps />}
      </div>
      {log ? <LogView log={log} /> : run && <Watching {...run} />}
    </>
  );
}

/** A button that is waiting keeps the focus, which a disabled one would lose. */
function Action(props: { text: string; may: boolean; isNext?: boolean; act(): unknown }) {
  const { text, may, isNext, act } = props;
  return (
    <button
      type="button"
      class={isNext && may ? "primary" : undefined}
      aria-disabled={!may}
      onClick={() => may && act()}
    >
      {text}
    </button>
  );
}

function Controls() {
  const { isConnected, isFree } = connection;
  const survey = connection.session.value?.survey.value;
  const { next } = standing.value;
  const maySend = isFree && project.value !== undefined;
  return (
    <div class="toolbar">
      <Action
        text={isConnected ? "Disconnect" : "Connect…"}
        may={!connection.busy.value}
        isNext={!isConnected}
        act={() => (isConnected ? connection.disconnect() : connection.connect())}
      />
      <Action
        text="Flash"
        may={maySend}
        isNext={next === "flash"}
        act={() => connection.carryOut(FLASH)}
      />
      <Action
        text="Upload"
        may={maySend && !!survey?.firmware?.boots}
        isNext={next === "upload"}
        act={() => connection.carryOut(UPLOAD)}
      />
      <Action
        text="Black box"
        may={maySend && !!survey?.firmware}
        act={() => connection.carryOut(logFetching(false))}
      />
    </div>
  );
}

function News() {
  const session = connection.session.value;
  const busy = connection.busy.value;
  const survey = session?.survey.value;
  const { notice, remark } = standing.value;
  const reports = connection.reports.value;
  const isNew = notice && !busy && !reports.some(({ text }) => text === notice.text);
  const notices = isNew ? [...reports, notice] : reports;
  return (
    <>
      {survey?.identity && (
        <p class="soft">
          {nameOfBoard(survey.identity.board)}, with Espruino {survey.identity.version}.{" "}
          {!busy && remark}
        </p>
      )}
      {busy ? <Meter {...busy} /> : session && !survey && <Meter doing="Asking the board" />}
      <div class="reports" aria-live="polite">
        {notices.map((each) => (
          <Callout key={each.text} {...each} />
        ))}
        {survey?.lastFault && <Callout tone="bad" text={`Last fault: ${survey.lastFault}`} />}
        {survey?.hasUnsavedRun && !busy && (
          <Callout tone="caveat" text={UNSAVED_RUN}>
            <button type="button" onClick={() => session!.giveUpRun()}>
              Watch anyway
            </button>
          </Callout>
        )}
      </div>
    </>
  );
}

function nameOfBoard(espruinoId: string): string {
  return BOARDS.find(({ espruinoIds }) => espruinoIds.includes(espruinoId))?.name ?? espruinoId;
}

function Meter({ doing, share }: Busy) {
  return (
    <label class="meter">
      <span>{doing}…</span>
      {share === undefined ? <progress key="unknown" /> : <progress key="known" value={share} />}
    </label>
  );
}

function FirstSteps() {
  return (
    <ol class="first-steps">
      <li>
        Plug in the {project.value?.board.name ?? "board"}, and press <b>Connect</b>. It needs only
        Espruino on it.
      </li>
      <li>
        <b>Flash</b> it once, and again when the robot's parts change.
      </li>
      <li>
        Lift the wheels, and press <b>Start</b> at the top. <b>Stop</b> is beside it, and on Esc.
      </li>
      <li>
        After an edit to the tree, <b>Upload</b>.
      </li>
    </ol>
  );
}

function Watching({ scene, player }: NonNullable<typeof connection.run.value>) {
  const setter = useMemo(() => new SetForm(connection), []);
  const isLive = connection.session.value?.watch.value && !connection.status.isStale;
  return (
    <div class={isLive ? "watching" : "watching stale"}>
      <PauseNotice player={player} />
      <RunView pane="connect" scene={scene} player={player} setter={setter} />
    </div>
  );
}

/** A view that has been stilled must not look like a robot that has. */
function PauseNotice({ player }: { readonly player: Player }) {
  void framesByPane.value.connect;
  const isPaused = connection.isConnected && !player.playing;
  return isPaused ? <p class="paused">The view is paused, not the robot.</p> : null;
}
