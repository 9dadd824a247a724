import { signal } from "@preact/signals";
import { UserError } from "../../base/errors.js";
import { listOf } from "../../base/words.js";
import { Callout } from "../parts/callout.js";
import { roomName } from "../simulate/rooms.js";
import { readConfig } from "../state/config-text.js";
import { borrowed, texts } from "../state/files.js";
import { orTell, tell } from "../state/notices.js";
import { attempt } from "../state/outcome.js";
import { configSource, project } from "../state/robot.js";
import { work, workName } from "../state/work.js";
import { folderName, zipOf } from "./archive.js";
import { offerFile } from "./download.js";
import { LONGEST_NAME, presentBundle } from "./bundle.js";
import { conflicts, isHosted } from "./folder.js";
import { fragmentFor } from "./link.js";
import { downloaded, isAtStart, showStart } from "./projects.js";
import { saving } from "./saving.js";
import { wholeProject } from "./whole-project.js";

/** The link that was last made, while it is on show. */
const link = signal<
  { readonly url: string; readonly isCopied: boolean; readonly of: unknown } | undefined
>(undefined);

async function share(): Promise<void> {
  const { error } = attempt(() => readConfig(configSource.peek()));
  if (error) {
    throw new UserError(
      `The config cannot go in a link, as ${error.message}. Download has the whole project.`,
    );
  }
  const { leaves, robot } = project.peek()?.config ?? {};
  const fragment = await fragmentFor(presentBundle()).catch((error: Error) => {
    throw new UserError(`This project cannot be a link. ${error.message}`);
  });
  if (leaves || robot)
    tell("caveat", "A link carries no code, so this project's leaves are not in it.");
  warnOfBorrowed();
  const url = location.href.split("#")[0] + fragment;
  const isCopied = await navigator.clipboard?.writeText(url).then(
    () => true,
    () => false,
  );
  link.value = { url, isCopied, of: texts.peek() };
}

function warnOfBorrowed(): void {
  const paths = listOf([...borrowed.peek().keys()], "and");
  if (paths) tell("caveat", `Only the project's own files are in it, and so not ${paths}.`);
}

function download(): void {
  warnOfBorrowed();
  const all = wholeProject(texts.peek(), project.peek()?.board, roomName.peek());
  const zip = new Blob([zipOf(workName.peek(), all)], { type: "application/zip" });
  offerFile(`${folderName(workName.peek())}.zip`, zip);
  downloaded.value = texts.peek();
}

/** The open project's name, whether it is safe, and the ways to take it elsewhere. */
export function ProjectBar() {
  if (!work.value) return null;
  const { isFolder } = work.value;
  if (isAtStart.value) {
    return (
      <button type="button" class="back" onClick={() => (isAtStart.value = false)}>
        Back to {workName.value}
      </button>
    );
  }
  const { isDue, problem } = saving.value;
  const safe = isFolder ? "✓ Saved to the folder" : "✓ Kept in this browser";
  return (
    <>
      <input
        class="project-name"
        aria-label="The project's name"
        value={workName.value}
        readOnly={isFolder}
        maxLength={LONGEST_NAME}
        onInput={({ currentTarget }) => (workName.value = currentTarget.value)}
        onBlur={() => (workName.value = workName.value.trim() || "Robot")}
      />
      <span class="saved soft">
        {!isDue ? safe : problem || conflicts.value.length > 0 ? "✗ Not saved" : "Saving…"}
      </span>
      <nav aria-label="Project">
        <button type="button" onClick={showStart}>
          Projects
        </button>
        <button type="button" onClick={() => void orTell(share)}>
          Share
        </button>
        <button type="button" onClick={() => void orTell(download)}>
          Download
        </button>
      </nav>
    </>
  );
}

const selectAll = (input: HTMLInputElement | null): void => input?.select();

/** What stays under the header until it is dealt with. */
export function KeepBanners() {
  const { problem } = saving.value;
  const shared = link.value;
  const reach = isHosted
    ? ""
    : " For another computer, put a hosted studio's address before the #.";
  return (
    <>
      {problem && <Callout tone="bad" text={problem} />}
      {conflicts.value.map(({ path, settle }) => (
        <Callout
          key={path}
          tone="caveat"
          text={`\`${path}\` has changed both here and on the disk. Which is to stay?`}
        >
          <button type="button" onClick={() => settle("page")}>
            This page's
          </button>
          <button type="button" onClick={() => settle("disk")}>
            The disk's
          </button>
        </Callout>
      ))}
      {shared && shared.of === texts.value && (
        <Callout
          tone="good"
          text={`${shared.isCopied ? "The link is copied." : "Copy this link."} It holds the project as it is now.${reach}`}
        >
          <input
            key={shared.url}
            class="link"
            aria-label="Link"
            readOnly
            value={shared.url}
            ref={selectAll}
          />
          <button type="button" onClick={() => (link.value = undefined)}>
            Done
          </button>
        </Callout>
      )}
    </>
  );
}
