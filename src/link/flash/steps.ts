import { chipOf } from "../../chips/chips.js";
import { BOOT_FILE } from "../../robot/firmware.js";
import type { Project } from "../../robot/project.js";
import { BoxFile } from "../../runtime/black-box/layout.js";
import { FileName, Watchdog } from "../../runtime/protocol.js";

/** What a board is told both by `flash` and by the file that Espruino's own tools send. */

const SLOTS = [0, 1];
/** The boot file goes first, so that nothing runs from a half-cleared Storage. `.varimg` is from `save()`. */
export const REPLACED = [
  BOOT_FILE,
  ".varimg",
  FileName.Firmware,
  FileName.Mark,
  FileName.Restarted,
  BoxFile.Fault,
  BoxFile.Run,
  ...SLOTS.map((slot) => FileName.Tree + slot),
];
export const SETTINGS = SLOTS.flatMap((slot) => [FileName.Settings + slot, FileName.Stored + slot]);
/** Espruino runs these after `reset()` too. */
export const RESET_FILES = [".boot3", ".boot2", ".boot1", ".boot0"];

/** From then on Espruino kicks the watchdog itself. None can be turned off. */
export const TAME_WATCHDOG = `E.enableWatchdog(${Watchdog.Seconds})`;

/** For one of `RESET_FILES`, on a chip that needs it. */
export function resetCode({ board }: Project): string | undefined {
  const { watchdogLeftUnkicked } = chipOf(board);
  return watchdogLeftUnkicked && `if(peek32(${watchdogLeftUnkicked.runningAt}))${TAME_WATCHDOG}`;
}
