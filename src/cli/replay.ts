import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { replayToShow } from "../desk/recording/replay.js";
import { describeReplay } from "../desk/recording/report.js";
import { UserError } from "../language/diagnostics.js";
import { viewerHtml } from "../viewer/html.js";
import { wantsColour } from "../viewer/terminal.js";

export async function run(
  recording: string,
  tree: string | undefined,
  { config, html }: { config?: string; html?: string },
): Promise<number> {
  if (html !== undefined && resolve(html) === resolve(recording)) {
    throw new UserError("--html names the recording itself. Give the page another name.");
  }
  const replay = await replayToShow(recording, { tree, config });
  console.log(describeReplay(replay, wantsColour(process.stdout)));
  if (html !== undefined) {
    writeFileSync(html, viewerHtml(replay.run));
    console.log(`Wrote ${html}.`);
  }
  return replay.parting ? 1 : 0;
}
