import { useRef, useState } from "preact/hooks";
import { folderId } from "../keep/folder.js";
import { deleteProject, openFiles, openFolder, openProject } from "../keep/projects.js";
import { shelf, type Kept } from "../keep/shelf.js";
import { orTell } from "../state/notices.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function YourProjects() {
  const picker = useRef<HTMLInputElement>(null);
  function onPicked(): void {
    const picked = [...picker.current!.files!];
    picker.current!.value = "";
    if (picked.length > 0) void openFiles(picked);
  }
  return (
    <section class="your-projects" aria-label="Your projects">
      <h3>Your projects</h3>
      <ul>
        {folderId && (
          <li>
            <button type="button" class="quiet kept" onClick={() => void orTell(openFolder)}>
              <b>The folder's project</b>
              <span>On this computer's disk</span>
            </button>
          </li>
        )}
        {shelf.value.map(([id, kept]) => (
          <KeptProject key={id} id={id} kept={kept} />
        ))}
      </ul>
      {shelf.value.length === 0 && (
        <p class="soft">What you make is kept in this browser, and listed here.</p>
      )}
      <button type="button" onClick={() => picker.current!.click()}>
        Open a file…
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        multiple
        accept=".zip,.btc,.xml,.btproj,.yaml,.yml"
        onChange={onPicked}
      />
      <p class="soft">A downloaded project, a tree, a room, or Groot2's XML.</p>
    </section>
  );
}

function KeptProject({ id, kept }: { readonly id: string; readonly kept: Kept }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <li>
      <button
        type="button"
        class="quiet kept"
        onClick={() => void orTell(() => openProject(id, kept))}
      >
        <b>{kept.name}</b>
        <span>{WHEN.format(kept.changedAt)}</span>
      </button>
      <button
        type="button"
        class="quiet"
        aria-label={`${isAsking ? "Keep" : "Delete"} ${kept.name}`}
        onClick={() => setAsking(!isAsking)}
      >
        {isAsking ? "Keep" : "Delete"}
      </button>
      {isAsking && (
        <button type="button" class="danger" onClick={() => deleteProject(id)}>
          Delete for good
        </button>
      )}
    </li>
  );
}
