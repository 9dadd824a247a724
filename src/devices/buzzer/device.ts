import { ownModule } from "../code.js";
import { deviceKind, pinField } from "../device.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/buzzer/board");

/** At 5,000 an ESP32 would give it one of the motors' channels. */
const HIGHEST_HZ = 4999;
const TEST_HZ = 880;

/** A passive buzzer. Its channel is a pitch, and 0 is silence. Nothing in a simulated room hears it. */
export const buzzer = deviceKind({
  noun: "buzzer",
  most: 1,
  variables: 30,
  config: { pin: pinField },
  needs: ({ name }) => [{ key: "pin", job: "buzzer", goesTo: `buzzer ${name}, + or signal` }],
  channels: ({ name }) => [
    { direction: "out", name, type: "int", unit: "Hz", min: 0, max: HIGHEST_HZ, safe: 0 },
  ],
  code: ({ config }, { pin, hold }) => ({ outputs: [code.buzzer(pin(config.pin), hold)] }),
  advice: () => ({
    notes: [
      "The buzzer must be a passive one. A piezo disc can go straight to its pin, but one with a coil needs a transistor.",
    ],
  }),
  examine: async ({ name, config }, { tryOut }) =>
    (await tryOut(`Sounding buzzer ${name}.`, name, TEST_HZ))
      ? []
      : [`Buzzer ${name} makes no sound. Check its ground, and its wire to ${config.pin}.`],
});
