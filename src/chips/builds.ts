import type { Board } from "./board.js";

/** What each build of Espruino has in it, from the source of 2v29. The RP2's are from later source. */

interface Build {
  /** Those that `require` finds with no download, beyond what every build has. */
  readonly modules: string;
  /** Its own buttons, lights, buses and objects. */
  readonly globals: string;
}

const IN_EVERY_BUILD = "Flash Storage heatshrink timer";
const NETWORK = "NetworkJS dgram http net";
const NRF = "NRF Bluetooth Serial1 SPI1 I2C1";
const STM32 = "BTN1 LED1 LED2 USB Serial1 Serial2 SPI1 SPI2 SPI3 I2C1 I2C2";
const RP2 = { modules: "", globals: "LED1 USB Serial1 Serial2 SPI1 SPI2 I2C1 I2C2" };

/** By `process.env.BOARD`. */
const BUILDS = new Map<string, Build>(
  Object.entries({
    PICO_R1_3: { modules: `${NETWORK} tls crypto fs neopixel`, globals: `${STM32} Serial6 I2C3` },
    ESPRUINOWIFI: {
      modules: `${NETWORK} tls crypto fs neopixel tv WIZnet AT Wifi`,
      globals: `${STM32} Serial6 I2C3`,
    },
    ESPRUINOBOARD: {
      modules: "crypto fs neopixel",
      globals: `${STM32} LED3 Serial3 Serial4 Serial5`,
    },
    PIXLJS: {
      modules: `${NETWORK} crypto fs neopixel graphical_menu`,
      globals: `${NRF} Pixl LED1 BTN1 BTN2 BTN3 BTN4`,
    },
    MDBT42Q: { modules: `${NETWORK} crypto fs neopixel`, globals: `${NRF} LED1 LED2 BTN1` },
    PUCKJS: { modules: "crypto neopixel", globals: `${NRF} Puck LED1 LED2 LED3 BTN1` },
    JOLTJS: { modules: "neopixel", globals: `${NRF} Jolt USB Serial2 LED1 LED2 LED3 BTN1` },
    MICROBIT2: { modules: "neopixel tensorflow", globals: `${NRF} Microbit LED1 BTN1 BTN2` },
    ESPR_RP2040_PICO: RP2,
    RP2350_PICO2: RP2,
    ESP32: {
      modules: `${NETWORK} tls crypto fs neopixel TelnetServer Wifi`,
      globals: "ESP32 NRF Bluetooth LED1 BTN1 Serial1 Serial2 Serial3 SPI1 SPI2 I2C1 I2C2",
    },
    ESP8266_4MB: {
      modules: `${NETWORK} crypto neopixel TelnetServer Wifi ESP8266`,
      globals: "NodeMCU Serial1 Serial2 SPI1 I2C1",
    },
  }),
);

const words = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Modules that are written in C, so that no download can stand in for them. */
export const NATIVE_MODULES: ReadonlySet<string> = new Set(
  words(`${IN_EVERY_BUILD} ${NETWORK} tls crypto fs neopixel tv tensorflow
    CC3000 ESP8266 TelnetServer WIZnet Wifi`),
);

function buildsOf({ espruinoIds }: Board): (Build | undefined)[] {
  return espruinoIds.map((id) => BUILDS.get(id));
}

/** A build that is not known here may have any of the native ones. */
export function builtInModules(board: Board): Set<string> {
  return new Set(
    buildsOf(board).flatMap((build) =>
      build ? words(`${IN_EVERY_BUILD} ${build.modules}`) : [...NATIVE_MODULES],
    ),
  );
}

export function builtInGlobals(board: Board): Set<string> {
  const names = buildsOf(board).flatMap((build) => words(build?.globals ?? ""));
  const shortNames = ["LED", "BTN"].filter((name) => names.includes(`${name}1`));
  return new Set([...shortNames, ...names]);
}
