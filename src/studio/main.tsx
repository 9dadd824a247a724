import { render } from "preact";
import { FolderLink, folderId, isHosted } from "./keep/folder.js";
import { Shell } from "./shell/shell.js";

const root = document.getElementById("studio")!;
root.replaceChildren();
render(<Shell />, root);

if (folderId) {
  const link = new FolderLink();
  void link.fetch().then((folder) => link.open(folder!));
}
if (isHosted) void navigator.serviceWorker?.register("offline.js");
