import { checksum } from "../../base/checksum.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import { BOOT_FILE, type Firmware } from "../../robot/firmware.js";
import { storageFor } from "../../robot/fit.js";
import type { Project } from "../../robot/project.js";
import { FileName, Op, type Frame } from "../../runtime/protocol.js";
import { LEAST_VERSION } from "../vet.js";
import { STORAGE } from "./board-files.js";
import {
  motorsLow,
  REPLACED,
  RESET_FILES,
  resetCode,
  REWRITE_SETTINGS,
  ROOM,
  TAME_WATCHDOG,
} from "./steps.js";

const quote = JSON.stringify;

/** It makes lines of under 256 bytes, with what the tools add. */
const LINE_BYTES = 153;
/** Espruino copies what it writes to the stack. */
const WRITE_BYTES = 256;
/** For the installer's own code and work, beside what it installs. */
const SPARE_VARIABLES = 400;
/** The IDE sends Ctrl-C unless a prompt soon follows the last line. */
const PROMPT_MS = 200;
const START_MS = 200;

/**
 * What `flash` does, as a program for Espruino's own tools, or nothing if the board's memory is too
 * small. The tools read no replies, and a UART drops what comes during a write to flash. So the lines
 * only fill a buffer, and Storage is touched after the last of them, if the buffer's checksum is right.
 * Being base64, none of it looks to the tools like a module to fetch or code to compile.
 */
export function installFile(
  project: Project,
  firmware: Firmware,
  tree: BuiltTree,
): string | undefined {
  const { board } = project;
  const firstWrite = `1 ${tree.image.bytes}`;
  const slot = `${checksum(firstWrite)} ${firstWrite}`;
  const files = firmware.code + slot;
  const whole = files + installer(project, firmware, slot, storageFor(firmware, tree));
  if (whole.length / board.variableBytes + SPARE_VARIABLES > board.variables) return undefined;

  const parts: string[] = [];
  for (let at = 0; at < whole.length; at += LINE_BYTES) {
    parts.push(`$I.set(atob("${btoa(whole.slice(at, at + LINE_BYTES))}"),${at});`);
  }
  const install = `setTimeout(E.toString($I.buffer).substr(${files.length}),${PROMPT_MS})`;
  const damaged = `print("Espalier changed nothing: the file came damaged. Send it again.")`;
  return [
    "// Made by `espalier build`. Send it to RAM, with the `espruino` command or the Espruino IDE.",
    // A watchdog outlives the tools' reset(), and so does PWM on some boards.
    `${TAME_WATCHDOG};`,
    `${isRightBoard(project)}&&${motorsLow(project)};`,
    `$I=new Uint8Array(${whole.length});`,
    ...parts,
    `global.$I&&E.CRC32($I)==${checksum(whole)}?${install}:${damaged};`,
    "",
  ].join("\n");
}

function isRightBoard({ board }: Project): string {
  return `${quote(board.espruinoIds)}.indexOf(process.env.BOARD)>=0`;
}

/** Runs on the board, with the firmware and the tree's slot at the start of `$I`. */
function installer(project: Project, firmware: Firmware, slot: string, bytes: number): string {
  const { major, minor } = LEAST_VERSION;
  const refusals = [
    [`!(${isRightBoard(project)})`, `this is not the ${project.board.name}`],
    [`(v[0]-${major}||parseInt(v[1])-${minor})<0`, `it needs Espruino ${major}v${minor} or later`],
    ["global.$E", "the old firmware is running. Have the tools reset the board first"],
    [`${ROOM}<${bytes}`, `it needs ${bytes} bytes of Storage. Erase other files from the board`],
  ];
  const { code, bootCode } = firmware;
  const onReset = resetCode(project);
  // The firmware tells of a fault only in answer to a request.
  const askForFault: Frame = [2, Op.Run, 0, btoa("$I(machine.fault)")];
  const lines = [
    `(function(d){var s=${STORAGE},v=process.version.split("v");delete global.$I;`,
    ...refusals.map(
      ([test, why]) => `if(${test})return print(${ascii(`Espalier changed nothing: ${why}.`)});`,
    ),
    `function fail(e){s.erase(${quote(BOOT_FILE)});print("Espalier is not installed, and the board has no program: "+e);reset()}`,
    "function write(f,t,a,n,c){",
    `for(var i=0;i<n;i+=${WRITE_BYTES}){E.kickWatchdog();s.write(f,t.substr(a+i,Math.min(${WRITE_BYTES},n-i)),i,n)}`,
    'if(E.CRC32(s.read(f)||"")!=c)throw"its flash did not keep "+f}',
    // A power cut in a compaction can leave space that looks free but is not erased.
    `function writeFirmware(){write(${quote(FileName.Firmware)},d,0,${code.length},${checksum(code)})}`,
    `function keep(f,t){write(f,t,0,t.length,E.CRC32(t))}`,
    `var b=${quote(bootCode)};`,
    "try{",
    `${quote(REPLACED)}.forEach(function(f){s.erase(f)});`,
    `if(s.getFree()<${bytes})s.compact();`,
    onReset &&
      `var r=${quote(onReset)};v=${quote(RESET_FILES)}.find(function(f){return(s.read(f)||r)==r});if(v)s.write(v,r);`,
    `try{writeFirmware()}catch(e){s.erase(${quote(FileName.Firmware)});s.compact();writeFirmware()}`,
    `${REWRITE_SETTINGS};s.compact();`,
    `write(${quote(`${FileName.Tree}1`)},d,${code.length},${slot.length},${checksum(slot)});`,
    project.config.startAfterMs !== undefined && `keep(${quote(FileName.Restarted)},"1")`,
    "}catch(e){return fail(e)}",
    // As under `flash`, it becomes the boot code only once it has run.
    "d=0;eval(b);setTimeout(function(){",
    'var e="the firmware did not start";',
    "global.$I=function(f){e=f&&f.error};",
    `if(global.$E)$E(${checksum(askForFault.join())},${quote(askForFault)});`,
    "delete global.$I;",
    `try{if(e)throw e;keep(${quote(BOOT_FILE)},b)}catch(x){return fail(x)}`,
    'print("Espalier is installed. The robot is stopped.")',
    `},${START_MS})})(E.toString($I.buffer))`,
  ];
  return lines.filter(Boolean).join("");
}

/** A described board's name is the user's, and may hold anything. */
const ascii = (text: string): string => quote(text.replace(/[^ -~]/g, "?"));
