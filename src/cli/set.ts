import { printable } from "../base/words.js";
import { console } from "../node/console.js";
import { withAnyBoard, type PortOptions } from "../node/serial/connect.js";
import { describeSettings, nameOf, type SettingChanges } from "../link/settings.js";
import { describeStored, storeChanges } from "../link/storing.js";

export function run(params: string[], options: PortOptions & SettingChanges): Promise<void> {
  return withAnyBoard(options, async (client) => {
    const kept = await storeChanges(client, { ...options, params });
    const name = nameOf(kept.settings);
    const lines = [
      ...(name ? [`name ${name}`] : []),
      ...describeSettings(kept.settings),
      ...(await describeStored(client, kept)),
    ];
    console.log(lines.length > 0 ? "Stored on the board:" : "Nothing is stored on the board.");
    for (const line of lines) console.log(`  ${printable(line)}`);
  });
}
