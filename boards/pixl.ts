import type { ListedBoard } from "./listed.js";

export const pixl: ListedBoard = {
  id: "pixl",
  name: "Pixl.js",
  espruinoIds: ["PIXLJS"],
  family: "nrf52",
  thumb: true,
  registers: "nrf52",
  megahertz: 64,
  variables: 2950,
  variableBytes: 13,
  storageBytes: 36 * 1024,
  baud: 9600,
  usb: false,
  bluetooth: true,
  watchdog: true,
  emulated: false,
  pins: {
    all: "D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 D13 A0 A1 A2 A3 A4 A5 H0 H1 H2 H3 H4",
    analog: "D3 D4 A0 A1 A2 A3 A4 A5",
    console: "D0 D1",
    fitted: { H0: "the backlight", H1: "button 1", H2: "button 2", H3: "button 3", H4: "button 4" },
  },
  quirks: {
    invertedOnBoard: "H0 H1 H2 H3 H4",
    // prettier-ignore
    chipPins: {
      D0: 25, D1: 26, D2: 27, D3: 30, D4: 31, D5: 0, D6: 1, D7: 6, D8: 7, D9: 8, D10: 17, D11: 18,
      D12: 19, D13: 20, A0: 2, A1: 3, A2: 4, A3: 5, A4: 28, A5: 29,
      H0: 16, H1: 23, H2: 21, H3: 22, H4: 24,
    },
  },
  wiring: {
    motors: {
      left: { driver: "two-input", in1: "D5", in2: "D6" },
      right: { driver: "two-input", in1: "D9", in2: "D10" },
    },
    sonars: { front: { trigger: "D11", echo: "D12" } },
    button: { pin: "H1", pressed: "high" },
    statusLed: "H0",
  },
  notes: [
    "To flash it, connect a 3.3 V USB serial adapter: its RX to D1, its TX to D0, and ground.",
  ],
};
