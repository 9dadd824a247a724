import type { Board } from "./board.js";
import type { Files } from "./files.js";
import { FileName, Refusal, Version, type ImageHeader, type Settings } from "./protocol.js";

/** @shorten */
export interface Trees {
  /** Returns the function that swaps it in. Nothing is touched unless the image is whole and fits. */
  check(image: string): () => void;
  /** Loads the newest stored tree that loads. */
  restore(): void;
  /** Applies the stored trims and params. */
  tune(): void;
}

export function openTrees(board: Board, files: Files): Trees {
  const build = board.build();
  const trees: Trees = {
    check: function (image) {
      let text = files.unseal(image);
      if (!text) throw Error(Refusal.Damaged);
      if (parseInt(text.substr(1, 9), 10) !== Version.Image) throw Error(Refusal.Format);
      const split = text.indexOf("\n");
      const header = JSON.parse(text.substr(0, split)) as ImageHeader;
      // Each copy that is kept makes the largest tree smaller.
      text = text.substr(split + 1);
      if (header[1] !== build.parts) throw Error(Refusal.OtherRobot);
      if (header[2].words > board.pool.length || text.length > build.pools[3]) {
        throw Error(Refusal.TooLarge);
      }
      return function () {
        board.id = 0;
        board.load(board.machine, header[2], text as string);
        text = false;
        board.id = parseInt(image, 10);
        board.tunable = header[3];
        trees.tune();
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
      let settings = JSON.parse(files.slots(FileName.Settings)[0][1] || "{}") as Settings;
      if (settings.version !== Version.Settings) settings = { trims: [], params: {} } as never;
      build.trims.forEach(function (trim, side) {
        const stored = settings.trims[side];
        board.controls[side] = typeof stored === "number" ? stored : trim;
      });
      (board.id ? board.tunable! : []).forEach(function (param) {
        const choices = param[3];
        let value = settings.params[param[0]];
        if (choices) value = choices.indexOf(value);
        const usable = typeof value === "number" && (!choices || value >= 0);
        board.pool[param[1]] = usable ? (value as number) : param[2];
      });
    },
  };
  return trees;
}
