import { console } from "../node/console.js";
import { replayToShow } from "../node/desk/recordings.js";
import { writeText } from "../node/disk.js";
import { viewerHtml } from "../node/viewer/html.js";
import { describeReplay, replayNotes } from "../views/replay-text.js";
import { wantsColour } from "./terminal/colour.js";

export async function run(
  recording: string,
  tree: string | undefined,
  options: { config?: string; tree?: string; html?: string; realLeaves?: boolean },
): Promise<number> {
  const { config, html, tree: treeName, realLeaves } = options;
  const replay = await replayToShow(recording, { tree, treeName, config, realLeaves });
  process.stdout.write(`${describeReplay(replay, wantsColour(process.stdout))}\n`);
  if (html !== undefined) {
    writeText(html, viewerHtml({ ...replay.run, notes: replayNotes(replay) }));
    console.log(`Wrote ${html}.`);
  }
  return replay.parting || replay.brokenRules.length > 0 ? 1 : 0;
}
