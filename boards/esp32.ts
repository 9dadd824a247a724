import type { ListedBoard } from "./listed.js";

export const esp32: ListedBoard = {
  id: "esp32",
  name: "ESP32",
  espruinoIds: ["ESP32"],
  family: "esp32",
  thumb: false,
  megahertz: 240,
  // Espruino takes what the heap has free, up to 16,383. This is a cautious figure.
  variables: 4000,
  variableBytes: 14,
  storageBytes: 896 * 1024,
  baud: 115200,
  usb: false,
  bluetooth: true,
  watchdog: true,
  emulated: false,
  pins: {
    all: "D0 D1 D2 D3 D4 D5 D12 D13 D14 D15 D16 D17 D18 D19 D21 D22 D23 D25 D26 D27 D32 D33 D34 D35 D36 D39",
    pwm: "D0 D1 D2 D3 D4 D5 D12 D13 D14 D15 D16 D17 D18 D19 D21 D22 D23 D27 D32 D33",
    analog: "D32 D33 D34 D35 D36 D39",
    console: "D1 D3",
    inputOnly: "D34 D35 D36 D39",
    noWatch: "D12",
    fitted: { D0: "the BOOT button", D2: "the LED" },
  },
  quirks: {
    // In 2v29, but not in 2v25.
    inverted: "D0",
    pinFaults: [
      {
        pins: "D0",
        refuses: ["button"],
        reason: "most boards pull low as the serial port opens, and that could start the robot",
      },
    ],
  },
  wiring: {
    motors: {
      left: { driver: "two-input", in1: "D18", in2: "D19" },
      right: { driver: "two-input", in1: "D21", in2: "D22" },
    },
    sonars: { front: { trigger: "D4", echo: "D34" } },
    button: { pin: "D32" },
    statusLed: "D2",
  },
  notes: [],
};
