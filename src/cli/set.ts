import { printable } from "../base/words.js";
import { console } from "../node/console.js";
import { withAnyBoard, type PortOptions } from "../node/serial/connect.js";
import { changeSettings, describeSettings, nameOf, type SettingChanges } from "../link/settings.js";

export function run(params: string[], options: PortOptions & SettingChanges): Promise<void> {
  return withAnyBoard(options, async (client) => {
    const { settings: stored, tunable } = await client.readSettings();
    const settings = changeSettings(stored, tunable, { ...options, params });
    if (JSON.stringify(settings) !== JSON.stringify(changeSettings(stored, tunable, {}))) {
      await client.writeSettings(settings);
    }
    const name = nameOf(settings);
    const lines = [...(name ? [`name ${name}`] : []), ...describeSettings(settings)];
    console.log(lines.length > 0 ? "Stored on the board:" : "Nothing is stored on the board.");
    for (const line of lines) console.log(`  ${printable(line)}`);
  });
}
