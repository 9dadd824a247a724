import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Tick } from "../../src/desk/recording/format.js";
import type { Frame } from "../../src/desk/scene.js";
import { BoardClient } from "../../src/link/client.js";
import { Monitor } from "../../src/link/monitor/monitor.js";
import type { Port } from "../../src/link/port.js";
import { Recorder } from "../../src/node/desk/recordings.js";
import { folderWith } from "./folders.js";
import { TICK_MS, type Rig } from "./rig.js";

/** Has timers, chance, a param, an input, an output and a leaf with ports. */
export const WANDERER = `
param near = 300
tree main = Sequence {
    var since = 0
    var turn = 0
    ReactiveFallback {
        Sequence {
            bumper || front < near
            lamp = true
            Drive (left <- -50, right <- -50, ms <- 100)
            RandomInt (min <- 20, max <- 90, value -> turn)
            Drive (left <- turn, right <- -turn, ms <- 100)
            lamp = false
        }
        Cruise (speed <- front / 20, since -> since)
    }
}
`;

/** A monitor on a rig's board, on virtual time, that keeps all it sees. */
export class Watcher {
  readonly ticks: Tick[] = [];
  readonly frames: Frame[] = [];

  private constructor(
    readonly rig: Rig,
    readonly monitor: Monitor,
  ) {}

  static async attach(rig: Rig, port = rig.port()): Promise<Watcher> {
    return new Watcher(rig, await Monitor.attach(await BoardClient.connect(port), rig.project));
  }

  get events(): string[] {
    return this.frames.flatMap(({ events = [] }) => events.map((e) => `${e.kind}: ${e.text}`));
  }

  /** Ticks in the time watched that were neither shown nor owned up to as dropped. */
  get unaccountedTicks(): number {
    const elapsed = Math.round(this.frames.at(-1)!.ms / TICK_MS) + 1;
    return elapsed - this.frames.length - this.monitor.vitals.droppedTicks;
  }

  /** The names of the nodes with this status in the last tick. */
  nodes(status: string): string[] {
    const { statuses } = this.frames.at(-1)!;
    return this.monitor.scene.nodes.filter((_, i) => statuses[i] === status).map((n) => n.name);
  }

  value(name: string) {
    const place = this.monitor.scene.variables.findIndex((each) => each.name === name);
    return this.frames.at(-1)!.values[place];
  }

  async watch(ms: number): Promise<this> {
    for (const end = this.rig.board.ms + ms; this.rig.board.ms < end;) {
      const { ticks, frames } = await this.monitor.poll();
      this.ticks.push(...ticks);
      this.frames.push(...frames);
    }
    return this;
  }

  /** Brings a wall near, takes it away, and touches the bumper. */
  async watchAnAdventure(): Promise<this> {
    const { sonar, board } = this.rig;
    for (const mm of [1000, 700, 350, 250, 1200]) {
      sonar.mm = mm;
      await this.watch(300);
    }
    board.setInput(this.rig.pins.bumper, false);
    await this.watch(100);
    board.setInput(this.rig.pins.bumper, undefined);
    return this.watch(400);
  }

  /** Saves the recording, and a tree to replay it through. */
  save(treeText: string): [file: string, options: { tree: string; config: string }] {
    const folder = folderWith();
    const [file, tree] = [join(folder, "run.jsonl"), join(folder, "tree.btc")];
    const recorder = new Recorder(file, this.monitor.header);
    for (const tick of this.ticks) recorder.add(tick);
    recorder.close();
    writeFileSync(tree, treeText);
    return [file, { tree, config: this.rig.project.configFile! }];
  }
}

/** Makes every byte take its time on a serial line, and notes the longest line from the board. */
export function slowPort(rig: Rig, baud: number): Port & { longestReply: number } {
  const port = rig.port();
  const send = (text: string) => rig.board.run((text.length * 10_000) / baud);
  let line = "";
  return {
    ...port,
    baud,
    longestReply: 0,
    write(text) {
      send(text);
      port.write(text);
    },
    async read(ms) {
      const text = await port.read(ms);
      send(text);
      const lines = (line + text).split("\n");
      line = lines.pop()!;
      this.longestReply = Math.max(this.longestReply, ...lines.map(({ length }) => length + 1));
      return text;
    },
  };
}

/** Uses up all but so many bytes of a real board's memory, and says how many are then free. */
export function leaveFree(rig: Rig, bytes: number): Promise<number> {
  return rig.talk(async (client) => {
    await client.run("global.ballast=[]");
    for (;;) {
      const { freeMemoryBytes } = await client.info();
      const spare = freeMemoryBytes - bytes;
      if (spare < 200) return freeMemoryBytes;
      await client.run(`ballast.push(new Uint8Array(${Math.min(spare >> 1, 30_000)}))`);
    }
  });
}

/** Adds to `seen` the speeds on the motor pins that last for two samples, without repeats. */
export function watchWheels(rig: Rig, everyMs: number, seen: string[] = []): string[] {
  let last = "";
  (function sample() {
    const now = rig.wheels.join();
    if (now === last && now !== seen.at(-1)) seen.push(now);
    last = now;
    rig.board.after(everyMs, sample);
  })();
  return seen;
}
