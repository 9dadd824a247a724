import type { Engine } from "./engines.js";
import { readSlots, unseal } from "./files.js";
import type { Machine } from "./machine.js";
import {
  FileName,
  Refusal,
  Version,
  type ImageHeader,
  type PoolReport,
  type Settings,
} from "./protocol.js";

/** What the build fixed about this firmware. */
export interface Build {
  id: number;
  /** What it offers trees, joined by semicolons. A function, so that the text stays in flash. */
  parts: () => string;
  pools: PoolReport;
  /** The slots up to the last reading. */
  reportedWords: number;
  tickMs: number;
  /** The config's trims, left and right. */
  trims: number[];
  seed?: number;
}

/** Checks images, swaps them in, and applies the stored settings to them. */
export interface Trees {
  /** The loaded image's checksum, or 0. */
  id: number;
  header?: ImageHeader;
  /** Returns the function that swaps it in. Nothing is touched unless the image is whole and fits. */
  check(image: string): () => void;
  /** Loads the newest stored tree that loads. */
  restore(): void;
  applySettings(): void;
}

export function createTrees(
  machine: Machine,
  engine: Engine,
  build: Build,
  trims: number[],
): Trees {
  const trees: Trees = {
    id: 0,

    check: function (image) {
      const text = unseal(image);
      if (!text) throw Error(Refusal.Damaged);
      if (text.indexOf("[" + Version.Image + ",")) throw Error(Refusal.Format);
      const split = text.indexOf("\n");
      const header = JSON.parse(text.substr(0, split)) as ImageHeader;
      const code = text.substr(split + 1);
      if (header[1] !== build.parts()) throw Error(Refusal.OtherRobot);
      if (header[2].words > engine.pool.length || code.length > build.pools[3]) {
        throw Error(Refusal.TooLarge);
      }
      return function () {
        trees.id = 0;
        trees.header = undefined;
        engine.load(machine, header[2], code);
        trees.id = parseInt(image, 10);
        trees.header = header;
        trees.applySettings();
      };
    },

    restore: function () {
      readSlots(FileName.Tree).some(function (slot) {
        try {
          if (slot.text) trees.check(slot.text)();
        } catch (error) {
          machine.fail(error);
          return false;
        }
        return slot.text;
      });
    },

    applySettings: function () {
      let settings = JSON.parse(readSlots(FileName.Settings)[0].text || "{}") as Settings;
      if (settings.version !== Version.Settings) settings = { version: 0, trims: [], params: {} };
      build.trims.forEach(function (trim, side) {
        trims[side] = typeof settings.trims[side] === "number" ? settings.trims[side] : trim;
      });
      const header = trees.header;
      if (header) {
        header[3].forEach(function (tunable) {
          const param = header[2].params[tunable[0]];
          let value = settings.params[tunable[0]];
          if (tunable[1]) value = tunable[1].indexOf(value);
          const usable = typeof value === "number" && (!tunable[1] || value >= 0);
          engine.pool[param[0]] = usable ? (value as number) : param[1];
        });
      }
    },
  };
  return trees;
}
