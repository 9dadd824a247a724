import { UserError } from "../../base/errors.js";
import { Silence } from "../../link/console.js";
import { Commander } from "../../link/monitor/commander.js";
import type { Monitor } from "../../link/monitor/monitor.js";
import { Recorder } from "../../node/desk/recordings.js";
import { serveViewer, type LiveViewer } from "../../node/viewer/server.js";
import { STOP_BY_HAND, STOP_FAILED } from "../../views/alarm.js";
import { formatSeconds } from "../../views/marks.js";
import { openDisplay, type Display, type Terminal } from "./displays.js";

/** How long a stop is tried by a monitor that has been told to quit, or that nobody watches. */
const LAST_TRY_MS = 10_000;

export interface SessionOptions {
  /** A file to record to. */
  record?: string;
  /** Serve the web viewer: on this port, or with `true` on any. */
  web?: number | boolean;
  /** Quit after this much of the robot's time. */
  seconds?: number;
  signal?: AbortSignal;
}

/** Shows, records and commands a robot until the user quits. Returns how many ticks it saw. */
export async function runSession(
  monitor: Monitor,
  terminal: Terminal,
  { record, web, seconds = Infinity, signal }: SessionOptions,
): Promise<number> {
  let { scene } = monitor;
  let viewer: LiveViewer | undefined;
  let recorder: Recorder | undefined;
  let display: Display | undefined;
  let ticksSeen = 0;
  let ms = 0;
  let hasQuit = false;
  // A person can mend a silent line, but a script would wait for ever.
  const isWatched = (terminal.input.isTTY || Boolean(web)) && seconds === Infinity;

  const commander = new Commander(monitor, {
    say: (text) => display?.say(text),
    status(status) {
      display?.showStatus(status);
      viewer?.showStatus(status);
    },
  });
  const command = (text: string): void => {
    // A script's commands keep their order, unless the board falls silent.
    if (text === "stop") void (terminal.input.isTTY ? commander.stop() : commander.order(text));
    else if (text === "quit") hasQuit = true;
    else if (!hasQuit) void commander.order(text);
  };
  const waitOutSilence = (error: unknown): undefined => {
    if (!(error instanceof Silence && (isWatched || commander.owesStop))) throw error;
  };

  try {
    if (web) {
      viewer = await serveViewer(scene, { port: web === true ? 0 : web, robot: commander });
      scene = { ...scene, subtitle: `${scene.subtitle}, viewer at ${viewer.url}` };
    }
    if (record !== undefined) recorder = new Recorder(record, monitor.header);
    display = openDisplay(terminal, command);
    if (viewer) display.say(`The viewer is at ${viewer.url}`);

    for (;;) {
      const isOver = hasQuit || signal?.aborted || ms >= seconds * 1000;
      // Commands come first, so that a stop is never lost to the quit that follows it.
      if (isOver && commander.isIdle) return ticksSeen;
      if ((isOver || !isWatched) && commander.stopOwedMs > LAST_TRY_MS) {
        throw monitor.client.console.silence();
      }
      const { ticks = [], frames = [] } = (await commander.step().catch(waitOutSilence)) ?? {};
      ticksSeen += frames.length;
      for (const tick of ticks) recorder?.add(tick);
      for (const frame of frames) {
        ms = frame.ms;
        viewer?.push(frame);
        for (const { text } of frame.events ?? []) display.say(`${formatSeconds(ms)}  ${text}`);
      }
      if (frames.length > 0) display.show({ scene, frame: frames.at(-1)!, vitals: monitor.vitals });
    }
  } catch (error) {
    if (!commander.owesStop) throw error;
    throw new UserError(`${STOP_FAILED} ${STOP_BY_HAND}\n${(error as Error).message}`);
  } finally {
    display?.close();
    recorder?.close();
    await viewer?.close();
  }
}
