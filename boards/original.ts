import type { ListedBoard } from "./listed.js";

export const original: ListedBoard = {
  id: "original",
  name: "Original Espruino",
  espruinoIds: ["ESPRUINOBOARD"],
  family: "stm32",
  thumb: true,
  megahertz: 72,
  variables: 2756,
  variableBytes: 13,
  storageBytes: 20 * 1024,
  baud: 9600,
  usb: true,
  bluetooth: false,
  watchdog: true,
  emulated: false,
  pins: {
    all: "A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A13 A14 A15 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12 B13 B14 B15 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 C15",
    timers: {
      TIM1: ["A8 B13", "A9 B14", "A10 B15"],
      TIM2: ["B3", "B10", "B11"],
      TIM3: ["A6 B4", "B5", "B0", "B1"],
      TIM4: ["B6", "B7", "B8", "B9"],
      TIM5: ["A0", "A1", "A2", "A3"],
      TIM8: ["A7 C6", "C7", "C8", "C9"],
    },
    analog: "A0 A1 A2 A3 A4 A5 A6 A7 B0 B1 C0 C1 C2 C3 C4 C5",
    fiveVolt:
      "A8 A9 A10 A13 A14 A15 B2 B3 B4 B6 B7 B8 B9 B10 B11 B12 B13 B14 B15 C6 C7 C8 C9 C10 C11 C12",
    console: "A9 A10",
    fitted: { A13: "the red LED", A14: "the green LED", A15: "the blue LED", B12: "the button" },
  },
  wiring: {
    motors: {
      left: { driver: "two-input", in1: "C6", in2: "C7" },
      right: { driver: "two-input", in1: "C8", in2: "C9" },
    },
    sonars: { front: { trigger: "C10", echo: "C11" } },
    button: { pin: "B12", pressed: "high" },
    statusLed: "A13",
  },
  notes: [],
};
