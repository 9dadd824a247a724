import type { Monitor } from "../../link/monitor/monitor.js";
import { Recorder } from "../../node/desk/recordings.js";
import { serveViewer, type LiveViewer } from "../../node/viewer/server.js";
import { formatSeconds } from "../../views/marks.js";
import { openDisplay, type Display, type Terminal } from "./displays.js";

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
  const commands: string[] = [];
  // A stop goes ahead of everything, and no start that was typed before it may follow.
  const command = (text: string): void => {
    if (text === "stop" && terminal.input.isTTY) commands.length = 0;
    commands.push(text);
  };
  let { scene } = monitor;
  let viewer: LiveViewer | undefined;
  let recorder: Recorder | undefined;
  let display: Display | undefined;
  let ticksSeen = 0;
  let ms = 0;
  try {
    if (web) {
      const port = web === true ? 0 : web;
      viewer = await serveViewer(scene, { port, onStop: () => command("stop") });
      scene = { ...scene, subtitle: `${scene.subtitle}, viewer at ${viewer.url}` };
    }
    if (record !== undefined) recorder = new Recorder(record, monitor.header);
    display = openDisplay(terminal, command);
    if (viewer) display.say(`The viewer is at ${viewer.url}`);

    for (;;) {
      // Commands come first, so that a stop is never lost to the quit that follows it.
      while (commands.length > 0 && commands[0] !== "quit") {
        display.say(await monitor.obey(commands.shift()!));
      }
      if (commands.length > 0 || signal?.aborted || ms >= seconds * 1000) return ticksSeen;
      const { ticks, frames } = await monitor.poll();
      ticksSeen += frames.length;
      for (const tick of ticks) recorder?.add(tick);
      for (const frame of frames) {
        ms = frame.ms;
        viewer?.push(frame);
        for (const { text } of frame.events ?? []) display.say(`${formatSeconds(ms)}  ${text}`);
      }
      if (frames.length > 0) display.show({ scene, frame: frames.at(-1)!, vitals: monitor.vitals });
    }
  } finally {
    display?.close();
    recorder?.close();
    await viewer?.close();
  }
}
