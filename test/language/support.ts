import { join } from "node:path";
import { readDocument } from "../../src/language/read.js";
import { disk } from "../../src/node/disk.js";
import { folderWith } from "../support/folders.js";

/** A document without its positions, for comparing. */
export function meaning({ trees, leaves, globals }) {
  const text = JSON.stringify({ trees, leaves, globals }, (key, value) =>
    key === "span" ? undefined : value,
  );
  return JSON.parse(text);
}

export function brief({ span, message, hint }) {
  return `${span.line}:${span.column} ${message} ${hint ?? ""}`;
}

export function readCleanly(file, text?) {
  const { document, diagnostics } = readDocument(disk, file, text);
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new Error(`${errors.map(brief).join("\n")}\n${text}`);
  return document;
}

/** Writes files to a folder that lasts for one test, and gives a function for their paths. */
export function filesWith(files) {
  const folder = folderWith(files);
  return (name) => join(folder, name);
}

export const TOUR = `# Every kind of syntax, 全部.
param near = 200
var laps: int = 0

node Scan {
    in range: int = 2000
    out heading
}

tree main = ReactiveFallback {
    avoid: Sequence {
        front < near && !front.dead  # 🤖
        Scan (heading -> angle)
        Twice {
            Turn (clockwise <- angle > 0, count <-> laps)
        }
    }
    if (laps % 2 == 0) {
        Log (text <- "ещё \\"раз\\"")
        Drive (left <- clamp(front / 10, 0, 0x46), right <- 70)
    } else if (!Scan (range <- 500) || laps > 9) {
        Stop
    } else {
        var speed = laps > 3 ? -20 : 40
        Drive (left <- speed, right <- speed)
    }
}

tree Turn(in clockwise: bool, inout count, in ms = 400) = Sequence {
    count = count + 1
    Drive (left <- clockwise ? 60 : -60, right <- 0, ms <- ms)
}

tree Twice(child body) = Repeat (n <- "2") {
    body
}
`;
