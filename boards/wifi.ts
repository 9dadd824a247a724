import type { ListedBoard } from "./listed.js";

export const wifi: ListedBoard = {
  id: "wifi",
  name: "Espruino WiFi",
  espruinoIds: ["ESPRUINOWIFI"],
  family: "stm32",
  thumb: true,
  registers: "stm32f4",
  // Its PLL gives 96 MHz, for the sake of USB, though the chip is rated for 100.
  megahertz: 96,
  variables: 8190,
  variableBytes: 13,
  storageBytes: 64 * 1024,
  baud: 9600,
  usb: true,
  bluetooth: false,
  watchdog: true,
  emulated: false,
  pins: {
    all: "A0 A1 A4 A5 A6 A7 A8 A10 B0 B1 B3 B4 B5 B6 B7 B8 B9 B10 B13 B14 B15 B2 B12 C13",
    timers: {
      TIM1: ["A8 B13", "B14", "A10 B15"],
      TIM2: ["A0 A5", "A1 B3", "B10"],
      TIM3: ["A6 B4", "A7 B5", "B0", "B1"],
      TIM4: ["B6", "B7", "B8", "B9"],
    },
    analog: "A0 A1 A4 A5 A6 A7 B0 B1",
    fiveVolt: "A1 A4 A5 A6 A7 A8 A10 B0 B1 B3 B4 B6 B7 B8 B9 B10 B13 B14 B15",
    console: "B6 B7",
    fitted: { B2: "the red LED", B12: "the green LED", C13: "the button" },
  },
  wiring: {
    motors: {
      left: { driver: "two-input", in1: "A6", in2: "A7" },
      right: { driver: "two-input", in1: "B1", in2: "B10" },
    },
    sonars: { front: { trigger: "B4", echo: "B14" } },
    button: { pin: "C13", pressed: "high" },
    statusLed: "B2",
  },
  notes: [
    "Storage is one flash page, so a power cut while it is compacted can lose the firmware too.",
  ],
};
