import { effect } from "@preact/signals";
import { render } from "preact";
import { isHosted } from "./keep/folder.js";
import { openFiles, resume } from "./keep/projects.js";
import { Shell } from "./shell/shell.js";
import { work, workName } from "./state/work.js";

const root = document.getElementById("studio")!;
root.replaceChildren();
render(<Shell />, root);
void resume();

effect(() => void (document.title = `${work.value ? `${workName.value} · ` : ""}Espalier studio`));

// Left to the browser, a dropped file would take the page's place, and Stop's with it.
for (const type of ["dragover", "drop"] as const) {
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (type === "drop" && event.dataTransfer.files.length > 0)
      void openFiles([...event.dataTransfer.files]);
  };
  addEventListener(type, onDrag, true);
}

// Where a browser refuses it, the studio still works online.
if (isHosted) navigator.serviceWorker?.register("offline.js").catch(() => undefined);
