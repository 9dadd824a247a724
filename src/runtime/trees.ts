import { Slot } from "./abi.js";
import type { Board } from "./board.js";
import type { SetTimer } from "./espruino.js";
import type { Files } from "./files.js";
import { FileName, Keeping, Refusal, Version } from "./protocol.js";
import type { ImageHeader, KeptValues, Settings, Tunable } from "./protocol.js";

declare const setTimeout: SetTimer;

/** @shorten */
export interface Trees {
  /** Returns the function that swaps it in. Nothing is touched unless the image is whole and fits. */
  check(image: string): () => void;
  /** Loads the newest stored tree that loads. */
  restore(): void;
  /** Applies the trims, params and variables that are in flash. */
  tune(): void;
}

export function openTrees(board: Board, files: Files): Trees {
  const pool = board.pool;

  function read(name: FileName): unknown {
    return JSON.parse(files.slots(name)[0][1] || "{}");
  }

  /** A value of another type, or out of range, is passed over. */
  function wordFor(tunable: Tunable, values: KeptValues): number {
    const choices = tunable[3];
    let value = values[tunable[0]];
    if (choices) value = choices.indexOf(value);
    return typeof value !== "number" || value < (choices ? 0 : tunable[5]!) || value > tunable[6]!
      ? tunable[2]
      : value;
  }

  /** Has these written at each stop and in a rest, until the next tree is loaded. */
  function lookAfter(stored: Tunable[]): void {
    let stillLooks = 0;
    let looksToWait = 0;
    let seen: unknown;

    function keep(): void {
      seen = looksToWait = 0;
      try {
        const values = read(FileName.Stored) as KeptValues;
        stored.forEach(function (each) {
          const word = pool[each[1]];
          if (word === wordFor(each, values)) return;
          values[each[0]] = each[3] ? each[3][word] : word;
          looksToWait = Keeping.GapLooks;
        });
        if (looksToWait) files.save(FileName.Stored, JSON.stringify(values));
      } catch {
        // The stop must go on. `status` shows what is not in flash.
      }
      if (!pool[Slot.Mode]) looksToWait = 0;
    }

    function look(): void {
      if (board.keep !== keep) return;
      setTimeout(look, Keeping.LookEveryMs);
      stillLooks = pool[Slot.Left] || pool[Slot.Right] ? 0 : stillLooks + 1;
      if ((--looksToWait > 0 && pool[Slot.Mode]) || stillLooks < Keeping.StillLooks) return;
      const words = stored
        .map(function (each) {
          return pool[each[1]];
        })
        .join();
      if (words !== seen) keep();
      seen = words;
    }

    if (stored.length) {
      board.keep = keep;
      look();
    }
  }

  const trees: Trees = {
    check: function (image) {
      const build = board.build();
      let text = files.unseal(image);
      if (!text) throw Error(Refusal.Damaged);
      if (parseInt(text.substr(1, 9), 10) !== Version.Image) throw Error(Refusal.Format);
      const split = text.indexOf("\n");
      const header = JSON.parse(text.substr(0, split)) as ImageHeader;
      // Each copy that is kept makes the largest tree smaller.
      text = text.substr(split + 1);
      if (header[1] !== build.parts) throw Error(Refusal.OtherRobot);
      if (header[2].words > pool.length || text.length > build.pools[3]) {
        throw Error(Refusal.TooLarge);
      }
      return function () {
        board.id = 0;
        delete board.keep;
        board.load(board.machine, header[2], text as string);
        text = false;
        board.id = parseInt(image, 10);
        board.tunable = header[3];
        trees.tune();
        lookAfter(
          header[3].filter(function (each) {
            return each[4];
          }),
        );
      };
    },

    restore: function () {
      board.unsaved = false;
      const slots = files.slots(FileName.Tree);
      for (let i = 0; i < 2 && slots[i][1]; i++) {
        try {
          return trees.check(slots[i][1]!)();
        } catch (error) {
          board.machine.fail(error);
        }
      }
    },

    tune: function () {
      let settings = read(FileName.Settings) as Settings;
      if (settings.version !== Version.Settings) settings = { trims: [], params: {} } as never;
      board.build().trims.forEach(function (trim, side) {
        const stored = settings.trims[side];
        board.controls[side] = typeof stored === "number" ? stored : trim;
      });
      (board.id ? board.tunable! : []).forEach(function (each) {
        pool[each[1]] = wordFor(
          each,
          each[4] ? (read(FileName.Stored) as KeptValues) : settings.params,
        );
      });
    },
  };
  return trees;
}
