import type { ListedBoard } from "./listed.js";

export const rp2040: ListedBoard = {
  id: "rp2040",
  name: "Raspberry Pi Pico",
  espruinoIds: ["ESPR_RP2040_PICO"],
  family: "rp2",
  thumb: true,
  registers: "rp2040",
  megahertz: 125,
  variables: 12000,
  variableBytes: 14,
  storageBytes: 256 * 1024,
  baud: 115200,
  usb: true,
  bluetooth: false,
  watchdog: true,
  emulated: "development source",
  pins: {
    all: "D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 D13 D14 D15 D16 D17 D18 D19 D20 D21 D22 D25 D26 D27 D28",
    analog: "D26 D27 D28",
    console: "D0 D1",
    fitted: { D25: "the LED" },
  },
  wiring: {
    motors: {
      left: { driver: "two-input", in1: "D2", in2: "D3" },
      right: { driver: "two-input", in1: "D4", in2: "D5" },
    },
    sonars: { front: { trigger: "D10", echo: "D11" } },
    button: { pin: "D6" },
    statusLed: "D25",
  },
  notes: ["Pin D2 is marked GP2, and so on."],
};
