import type { ListedBoard } from "./listed.js";

export const puck: ListedBoard = {
  id: "puck",
  name: "Puck.js",
  espruinoIds: ["PUCKJS"],
  family: "nrf52",
  thumb: true,
  registers: "nrf52",
  megahertz: 64,
  variables: 2630,
  variableBytes: 13,
  storageBytes: 40 * 1024,
  baud: 9600,
  usb: false,
  bluetooth: true,
  watchdog: true,
  emulated: false,
  pins: {
    all: "D0 D1 D2 D3 D4 D5 D28 D29 D30 D31",
    analog: "D2 D28 D29 D30 D31",
    console: "D28 D29",
    fitted: { D0: "the button", D3: "the blue LED", D4: "the green LED", D5: "the red LED" },
  },
  wiring: {
    motors: {
      left: { driver: "servo", pin: "D1" },
      right: { driver: "servo", pin: "D2", invert: true },
    },
    sonars: { front: { trigger: "D30", echo: "D31" } },
    button: { pin: "D0", pressed: "high" },
    statusLed: "D5",
  },
  notes: [
    "To flash it, connect a 3.3 V USB serial adapter: its RX to D28, its TX to D29, and ground.",
    "It has four free pins: enough for two continuous servos and one sonar.",
  ],
};
