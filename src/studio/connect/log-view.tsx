import { useMemo } from "preact/hooks";
import { printRecording } from "../../desk/recording/format.js";
import type { FetchedLog } from "../../link/black-box/fetch.js";
import { describeLog } from "../../views/log-text.js";
import { Player } from "../../views/page/player.js";
import { offerFile } from "../keep/download.js";
import { RunView } from "../parts/run-view.js";
import { inPageTerms } from "../parts/wording.js";
import { fetchedLog, logFetching } from "./black-box.js";
import { connection } from "./connection.js";

/** The black box's run, in words and in the viewer. It opens at its end, where the trouble is. */
export function LogView({ log }: { readonly log: FetchedLog }) {
  const story = useMemo(() => inPageTerms(describeLog(log)), [log]);
  const player = useMemo(() => {
    const made = new Player(false);
    made.add(log.run.frames);
    made.goTo(Infinity);
    return made;
  }, [log]);
  return (
    <div class="watching">
      <div class="toolbar">
        <strong>A past run</strong>
        <span class="spacer" />
        {log.origin === "still in memory" && connection.isFree && (
          <button type="button" onClick={() => connection.carryOut(logFetching(true))}>
            Saved run
          </button>
        )}
        <button type="button" title="For espalier replay" onClick={() => download(log)}>
          Save as a file
        </button>
        <button type="button" onClick={() => (fetchedLog.value = undefined)}>
          Close
        </button>
      </div>
      <RunView pane="connect" scene={log.run} player={player} firstTab="Story">
        <pre class="story" tabIndex={0}>
          {story}
        </pre>
      </RunView>
    </div>
  );
}

function download({ recording }: FetchedLog): void {
  offerFile("run.jsonl", new Blob([printRecording(recording)], { type: "application/jsonl" }));
}
