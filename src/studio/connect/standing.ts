import { computed, effect, signal, untracked } from "@preact/signals";
import { makeImage } from "../../compiler/image.js";
import { vetBoard } from "../../link/vet.js";
import type { Project } from "../../robot/project.js";
import type { Notice } from "../state/notices.js";
import { attempt } from "../state/outcome.js";
import { project } from "../state/robot.js";
import { built, treeError } from "../state/tree.js";
import { connection } from "./connection.js";
import { differsFrom } from "./firmware.js";
import type { Session } from "./session/session.js";

/** How the board stands to the project, and what to do about that. */
export interface Standing {
  readonly notice?: Notice;
  readonly remark?: string;
  /** The button to press next. */
  readonly next?: "flash" | "upload";
}

const caveat = (text: string, next?: Standing["next"]): Standing => ({
  notice: { tone: "caveat", text },
  next,
});

const build = computed(() => connection.session.value?.survey.value?.firmware?.build);

/** Nothing, until that has been found out. */
const isOutOfDate = signal<boolean | undefined>(undefined);

effect(() => {
  const [now, onBoard] = [project.value, build.value];
  let isLatest = true;
  isOutOfDate.value = undefined;
  if (now && onBoard !== undefined) {
    // What keeps us from knowing would keep a flash from working too, and is told then.
    const answer = untracked(() => differsFrom(now, onBoard)).catch(() => false);
    void answer.then((differs) => isLatest && (isOutOfDate.value = differs));
  }
  return () => void (isLatest = false);
});

const imageId = computed(() => {
  const tree = treeError.value ? undefined : built.value;
  return tree && attempt(() => makeImage(tree.compiled, tree.project.config.emitter).id).value;
});

function standingOf(session: Session, { board }: Project): Standing {
  const survey = session.survey.value;
  if (session.baud !== board.baud) {
    return caveat(`The ${board.name} talks at another speed. Disconnect, and connect again.`);
  }
  if (!survey) return {};
  const { identity, firmware } = survey;
  if (!identity) {
    return caveat(
      "No Espruino answers on this port. Check that it is the board's, and that Espruino is on the board: it comes from espruino.com/Download.\n" +
        "If a program is keeping the board busy, Flash breaks into it.",
    );
  }
  const { error } = attempt(() => vetBoard(board, identity));
  if (error) return { notice: { tone: "bad", text: error.message } };
  if (!firmware) {
    return caveat(
      "This board is not running Espalier's firmware. Flash puts that on it with your tree, and erases any program that it has.",
      "flash",
    );
  }
  if (!firmware.boots) return caveat("The last flash did not finish. Flash again.", "flash");
  if (isOutOfDate.value === undefined) return {};
  if (isOutOfDate.value) {
    return caveat("The board's firmware is not for the robot as it is now. Flash it.", "flash");
  }
  const hasThisTree = session.image.value === imageId.value;
  const next = hasThisTree ? undefined : "upload";
  const why = session.whyUnwatched.value;
  if (why) return caveat(`The robot cannot be watched. ${why}`, next);
  if (hasThisTree) return { remark: "It has this tree." };
  const goesOn = connection.mayBeDriving ? " After an upload it drives on, with this one." : "";
  return { remark: `It has another tree.${goesOn}`, next };
}

export const standing = computed((): Standing => {
  const session = connection.session.value;
  if (!session) return {};
  if (project.value) return standingOf(session, project.value);
  return caveat("The robot's config has a mistake. Until it is mended, nothing can be sent.");
});
