import { computed } from "@preact/signals";
import { isRecord } from "../../base/schema.js";
import { withKit } from "../../robot/kits.js";
import type { ConfigData, Path } from "../state/config-text.js";
import { orTell } from "../state/notices.js";
import { attempt } from "../state/outcome.js";
import { config, setConfigKey } from "../state/robot.js";

/** The config, with its kit written out. */
export const wholeConfig = computed((): ConfigData | undefined => {
  const given = config.value.value;
  return isRecord(given)
    ? (attempt(() => withKit(given, "") as ConfigData).value ?? given)
    : undefined;
});

export function valueAt(within: unknown, path: Path): unknown {
  return path.reduce(
    (value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    within,
  );
}

/** `undefined` gives the key back to the kit, or to its default. */
export function change(path: Path, value: unknown): void {
  void orTell(() => setConfigKey(path, value));
}

function isOfKit(path: Path): boolean {
  const { kit, ...given } = config.peek().value ?? {};
  const ofKit = attempt(() => withKit({ kit }, "")).value;
  const isReplaced = path.slice(0, -1).some((_, last) =>
    ["driver", "type"].some((tag) => {
      const [ours, theirs] = [given, ofKit].map((each) =>
        valueAt(each, [...path.slice(0, last + 1), tag]),
      );
      return ours !== undefined && ours !== theirs;
    }),
  );
  return !isReplaced && valueAt(ofKit, path) !== undefined;
}

export function takeOff(path: Path): void {
  change(path, isOfKit(path) ? false : undefined);
}

/** A kit's own part comes back as it was. */
export function putOn(path: Path): void {
  change(path, isOfKit(path) ? undefined : {});
}
