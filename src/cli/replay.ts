import { replayToShow } from "../desk/recording/replay.js";
import { describeReplay } from "../desk/recording/report.js";
import { viewerHtml } from "../viewer/html.js";
import { writeText } from "../node/disk.js";
import { wantsColour } from "../viewer/terminal.js";

export async function run(
  recording: string,
  tree: string | undefined,
  { config, html }: { config?: string; html?: string },
): Promise<number> {
  const replay = await replayToShow(recording, { tree, config });
  console.log(describeReplay(replay, wantsColour(process.stdout)));
  if (html !== undefined) {
    writeText(html, viewerHtml(replay.run));
    console.log(`Wrote ${html}.`);
  }
  return replay.parting ? 1 : 0;
}
