import type { Board } from "../src/project/board.js";

export const microbit2: Board = {
  id: "microbit2",
  name: "BBC micro:bit v2",
  espruinoIds: ["MICROBIT2"],
  family: "nrf52",
  thumb: true,
  variables: 6000,
  variableBytes: 13,
  storageBytes: 40 * 1024,
  baud: 9600,
  usb: false,
  bluetooth: true,
  watchdog: true,
  emulated: false,
  pins: {
    all: "D0 D1 D2 D3 D4 D5 D6 D7 D10 D11 D12 D13 D14 D15 D16 D19 D20 V0",
    pwm: "D0 D1 D2 D3 D4 D5 D6 D7 D10 D11 D12 D13 D14 D15 D16 D19 D20",
    analog: "D0 D1 D2",
    noWatch: "V0",
    fitted: { D5: "button A", D11: "button B", V0: "an LED of the display" },
  },
  wiring: {
    motors: {
      left: { driver: "two-input", in1: "D12", in2: "D13" },
      right: { driver: "two-input", in1: "D14", in2: "D15" },
    },
    sonars: { front: { trigger: "D1", echo: "D2" } },
    button: { pin: "D5", pressed: "high" },
    statusLed: "V0",
  },
  notes: ["D3, D4, D6, D7 and D10 also drive the display. To use them, leave out `statusLed`."],
};
