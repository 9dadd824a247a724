import { console } from "../node/console.js";
import { replayToShow } from "../node/desk/recordings.js";
import { writeText } from "../node/disk.js";
import { viewerHtml } from "../node/viewer/html.js";
import { describeReplay, replayNotes } from "../views/replay-text.js";
import { wantsColour } from "./terminal/colour.js";

export async function run(
  recording: string,
  tree: string | undefined,
  { config, html, tree: treeName }: { config?: string; tree?: string; html?: string },
): Promise<number> {
  const replay = await replayToShow(recording, { tree, treeName, config });
  process.stdout.write(`${describeReplay(replay, wantsColour(process.stdout))}\n`);
  if (html !== undefined) {
    writeText(html, viewerHtml({ ...replay.run, notes: replayNotes(replay) }));
    console.log(`Wrote ${html}.`);
  }
  return replay.parting || replay.brokenRules.length > 0 ? 1 : 0;
}
