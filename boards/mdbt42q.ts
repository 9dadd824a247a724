import type { ListedBoard } from "./listed.js";

export const mdbt42q: ListedBoard = {
  id: "mdbt42q",
  name: "MDBT42Q breakout",
  espruinoIds: ["MDBT42Q"],
  family: "nrf52",
  thumb: true,
  registers: "nrf52",
  megahertz: 64,
  variables: 2950,
  variableBytes: 13,
  storageBytes: 40 * 1024,
  baud: 9600,
  usb: false,
  bluetooth: true,
  watchdog: true,
  emulated: false,
  pins: {
    all: "D0 D1 D2 D3 D4 D5 D6 D7 D8 D11 D14 D15 D16 D17 D18 D19 D20 D22 D25 D26 D27 D28 D29 D30 D31",
    analog: "D2 D3 D4 D5 D28 D29 D30 D31",
    console: "D6 D8",
    fitted: { D0: "the button", D1: "the red LED", D2: "the green LED" },
  },
  wiring: {
    motors: {
      left: { driver: "two-input", in1: "D14", in2: "D15" },
      right: { driver: "two-input", in1: "D16", in2: "D17" },
    },
    sonars: { front: { trigger: "D18", echo: "D19" } },
    button: { pin: "D0", pressed: "high" },
    statusLed: "D1",
  },
  notes: [
    "To flash it, connect a 3.3 V USB serial adapter: its RX to D6, its TX to D8, and ground.",
  ],
};
