import { Monitor } from "../link/monitor/monitor.js";
import { askState } from "../link/status.js";
import { console } from "../node/console.js";
import { requireProject } from "../node/project.js";
import { withProjectBoard, type PortOptions } from "../node/serial/connect.js";
import { runSession, type SessionOptions } from "./terminal/monitor-session.js";

export async function run(
  file: string | undefined,
  options: PortOptions & SessionOptions & { tree?: string },
): Promise<void> {
  const project = await requireProject({ from: file, config: options.config });
  await withProjectBoard(project, options.port, async (client) => {
    const monitor = await Monitor.attach(client, project, file, options.tree);
    const interrupt = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupt.abort());
    process.stdout.once("error", () => {
      if (options.record === undefined && !options.web) interrupt.abort();
      else if (!options.seconds) console.error("The output is closed. Ctrl-C ends the monitor.");
    });
    const terminal = { input: process.stdin, output: process.stdout };
    const ticks = await runSession(monitor, terminal, { ...options, signal: interrupt.signal });
    if (options.record) console.log(`Recorded ${ticks} ticks in ${options.record}.`);
    console.log(`The robot is ${await askState(client, await client.status())}.`);
  });
}
