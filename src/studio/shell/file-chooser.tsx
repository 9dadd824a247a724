import { useEffect, useState } from "preact/hooks";
import { basename } from "pathe";
import { UserError } from "../../base/errors.js";
import { isDataFile } from "../../views/studio-folder.js";
import { configFile, dataFiles, isRoom, removeFile, setText, texts } from "../state/files.js";
import { orTell } from "../state/notices.js";
import { setConfigKey } from "../state/robot.js";
import { BUILT_IN_ROOMS } from "../state/shipped.js";
import { treeFile } from "../state/tree.js";
import { openFile, showFile } from "../state/view.js";
import { choose, work } from "../state/work.js";

function addFile(typed: string): void {
  const name = /\.\w+$/.test(typed) ? typed : `${typed}.btc`;
  const isARoom = /\.ya?ml$/i.test(name);
  const path = name.includes("/") ? name : `${isARoom ? "rooms" : "trees"}/${name}`;
  if (!isDataFile(path) || !(isARoom || path.endsWith(".btc"))) {
    throw new UserError("Give a plain name, ending in .btc for a tree or .yaml for a room.");
  }
  if (dataFiles.peek().some((taken) => taken.toLowerCase() === path.toLowerCase())) {
    throw new UserError(`There is a ${path} already.`);
  }
  const tree = `# To use this tree in another file, write there: import "${basename(path)}"\n\ntree Pause = Wait (ms <- 1s)\n`;
  setText(path, isARoom ? BUILT_IN_ROOMS.get("empty")! : tree);
  if (isARoom) choose({ room: path });
  showFile(path);
}

/** Picks the file in the editors, and has what else can be done with files. */
export function FileChooser() {
  const [isOpen, setOpen] = useState(false);
  const [isAsking, setAsking] = useState(false);
  useEffect(() => {
    const closeIfElsewhere = ({ target }: Event) =>
      (target as Element).closest?.(".file-chooser") || setOpen(false);
    const listening = new AbortController();
    for (const type of ["pointerdown", "focusin"])
      addEventListener(type, closeIfElsewhere, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  const file = openFile.value;
  const isSpare = file !== treeFile.value && isDataFile(file);
  const doing = (action: () => void) => () =>
    void orTell(() => {
      action();
      setOpen(false);
    });
  function add(event: SubmitEvent): void {
    event.preventDefault();
    const name = String(new FormData(event.currentTarget as HTMLFormElement).get("name"));
    doing(() => addFile(name.trim()))();
  }
  function toggle(): void {
    setOpen(!isOpen);
    setAsking(false);
  }
  return (
    <div class="file-chooser" onKeyDown={({ key }) => key === "Escape" && setOpen(false)}>
      <select
        aria-label="File"
        value={file}
        onChange={({ currentTarget }) => {
          showFile(currentTarget.value);
          setAsking(false);
        }}
      >
        {[...new Set([treeFile.value, ...dataFiles.value, configFile.value])].map((path) => (
          <option key={path} value={path}>
            {path}
          </option>
        ))}
      </select>
      <button type="button" class="quiet" aria-expanded={isOpen} onClick={toggle}>
        Files…
      </button>
      {isOpen && (
        <div class="file-menu">
          <b>A new file</b>
          <form class="adding" onSubmit={add}>
            <input
              name="name"
              required
              aria-label="A new file's name"
              placeholder="moves.btc, or hall.yaml for a room"
            />
            <button type="submit">Add</button>
          </form>
          {isSpare && !isRoom(file, texts.value.get(file) ?? "") && (
            <button type="button" onClick={doing(() => setConfigKey(["tree"], file))}>
              Run {basename(file)} as the main tree
            </button>
          )}
          {isSpare && !work.value?.isFolder && (
            <button
              type="button"
              class={isAsking ? "danger" : ""}
              onClick={isAsking ? doing(() => removeFile(file)) : () => setAsking(true)}
            >
              Delete {basename(file)}
              {isAsking ? " for good" : ""}
            </button>
          )}
        </div>
      )}
    </div>
  );
}
