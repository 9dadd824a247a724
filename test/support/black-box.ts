import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fetchLog, type FetchedLog, type LogOptions } from "../../src/link/black-box/fetch.js";
import { reportStatus } from "../../src/link/status.js";
import { Recorder, replay } from "../../src/node/desk/recordings.js";
import { folderWith } from "./folders.js";
import type { Rig } from "./rig.js";

/** Has chance, timers, an output and a leaf with ports. It faults in line 5 at a touch of the bumper. */
export const DOOMED = `param near = 300
tree main = ReactiveFallback {
    Sequence {
        bumper
        Misbehave (how <- "throw", result -> result)
    }
    avoid: Sequence {
        front < near
        lamp = true
        RandomInt (min <- 20, max <- 90, value -> turn)
        Log (text <- "wall")
        Drive (left <- turn, right <- -turn, ms <- 100)
        lamp = false
    }
    Cruise (speed <- front / 20, since -> since)
}
`;

export const DOOM = /main\.btc:5:9: Misbehave: Error: out of cheese$/;

/** Uploads a tree that is also the project's file. */
export async function withTree(rig: Rig, text: string): Promise<Rig> {
  writeFileSync(rig.project.config.tree, text);
  await rig.upload(text);
  return rig;
}

export function logOf(rig: Rig, options?: LogOptions): Promise<FetchedLog> {
  return rig.talk((client) => fetchLog(client, rig.project, options));
}

export async function faultLine(rig: Rig): Promise<string | undefined> {
  const report = await rig.talk((client) => reportStatus(client, rig.project));
  return /^Fault +(.*)/m.exec(report)?.[1];
}

/** Brings a wall near and takes it away again, for this long. */
export function wander({ board, sonar }: Rig, ms: number): void {
  for (let step = 0; step < ms / 100; step++) {
    sonar.mm = 250 + 97 * (step % 9);
    board.run(100);
  }
}

export function crash(rig: Rig): Rig {
  rig.bump().run(400);
  rig.bump(false);
  return rig;
}

/** Presses the button of a robot that is running, and gives it time to save. */
export function halt(rig: Rig): Rig {
  rig.press().board.run(300);
  return rig;
}

/** By way of a file, as users do. */
export function replayed(rig: Rig, { recording }: FetchedLog, options = {}) {
  const file = join(folderWith(), "run.jsonl");
  const recorder = new Recorder(file, recording.header);
  for (const tick of recording.ticks) recorder.add(tick);
  recorder.close();
  return replay(file, { config: rig.project.configFile, ...options });
}
