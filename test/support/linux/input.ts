import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/*
 * Espruino's Linux build reads stdin on a second thread, which lengthens the last event in the input
 * queue with no lock. If the main thread takes that event meanwhile, the queue loses its framing.
 * So nothing goes to stdin: the main thread fetches its own input from numbered files.
 */

const FOLDER = "input";
/** Holds the number of the next piece. It is a file, so that it outlasts `reset()` and `load()`. */
const NEXT = `${FOLDER}/next`;
/** Espruino runs this file after every `reset()` and `load()`, and at power-up. */
const BOOT_FILE = ".boot3";
/** A quarter of the input queue. */
const PIECE_BYTES = 256;

/**
 * A fresh timeout, unlike an interval that is catching up, runs only after the queue has been
 * emptied, so that cannot overflow.
 */
const FEEDER = `function $feed() {
  var fs = require("fs"), next = +fs.readFileSync("${NEXT}"), piece = "${FOLDER}/" + next;
  if (fs.statSync(piece)) {
    fs.writeFileSync("${NEXT}", "" + (next + 1));
    USB.inject(fs.readFileSync(piece));
  }
  setTimeout($feed, 2);
}
setTimeout($feed, 2);`;

/** For `espruino -e`. The interpreter exits if its timers are all cleared, as it is then deaf. */
export const START_FEEDER = `if (!global.$feed) {
  require("Storage").write("${BOOT_FILE}", ${JSON.stringify(FEEDER)});
  eval(require("Storage").read("${BOOT_FILE}"));
}`;

/** What Ctrl-C does to an idle board. The Linux build would exit at the second. */
const ERASE_LINE = "\x1b[2H";

/** What is typed at one run of the interpreter. It arrives only while no JavaScript is running. */
export class LinuxInput {
  private pieces = 0;

  constructor(private readonly cwd: string) {
    rmSync(join(cwd, FOLDER), { recursive: true, force: true });
    mkdirSync(join(cwd, FOLDER));
    writeFileSync(join(cwd, NEXT), "0");
  }

  /** One character is one byte. */
  write(text: string): void {
    const typed = text.replaceAll("\x03", ERASE_LINE);
    const draft = join(this.cwd, FOLDER, "draft");
    for (let at = 0; at < typed.length; at += PIECE_BYTES) {
      writeFileSync(draft, typed.slice(at, at + PIECE_BYTES), "latin1");
      renameSync(draft, join(this.cwd, FOLDER, String(this.pieces++)));
    }
  }
}
