import type { ListedBoard } from "./listed.js";

const DISPLAY_COLUMNS = "D3 D4 D6 D7 D10";
/** Espruino sets their modes in port 0's registers. Only `setWatch` finds the right port. */
const ON_PORT_1 = "D6 D16 D20";
const WRONG_PORT =
  "is on the chip's second port, where Espruino fails to set a pin's direction or pull";

export const microbit2: ListedBoard = {
  id: "microbit2",
  name: "BBC micro:bit v2",
  espruinoIds: ["MICROBIT2"],
  family: "nrf52",
  thumb: true,
  registers: "nrf52",
  megahertz: 64,
  variables: 6000,
  variableBytes: 13,
  storageBytes: 40 * 1024,
  baud: 9600,
  usb: false,
  bluetooth: true,
  watchdog: true,
  emulated: "released 2v29 and 2v25",
  pins: {
    all: "D0 D1 D2 D3 D4 D5 D6 D7 D10 D11 D12 D13 D14 D15 D16 D19 D20 V0",
    pwm: "D0 D1 D2 D3 D4 D5 D6 D7 D10 D11 D12 D13 D14 D15 D16 D19 D20",
    analog: "D0 D1 D2",
    noWatch: "V0",
    fitted: { D5: "button A", D11: "button B", V0: "the whole display" },
  },
  quirks: {
    inverted: "D5 D11",
    // prettier-ignore
    chipPins: {
      D0: 2, D1: 3, D2: 4, D3: 31, D4: 28, D5: 14, D6: 37, D7: 11, D8: 10, D9: 9, D10: 30, D11: 23,
      D12: 12, D13: 17, D14: 1, D15: 13, D16: 34, D19: 26, D20: 32,
    },
    // P1.PIN_CNF[0]: an output that only pulls low, with its pull-up and its input on.
    openDrain: { D20: { address: 0x50000a00, value: 0x60d } },
    display: { pin: "V0", drives: DISPLAY_COLUMNS },
    pinFaults: [
      {
        pins: ON_PORT_1,
        // prettier-ignore
        refuses: [
          "motor", "motor-input", "motor-direction", "trigger", "encoder", "button", "digital-input",
          "digital-output", "pwm-output", "servo-output", "buzzer", "status-led",
        ],
        warns: ["echo"],
        reason: WRONG_PORT,
      },
      { pins: "D6 D16", refuses: ["i2c"], reason: WRONG_PORT },
      // Espruino takes the chip's number for it, 30, as a place in its own list, where V0 is.
      {
        pins: "D10",
        refuses: ["motor", "pwm-output", "servo-output", "buzzer"],
        reason: "Espruino never connects to its PWM",
      },
      {
        pins: DISPLAY_COLUMNS,
        refuses: ["motor"],
        warns: ["digital-output", "pwm-output", "servo-output", "buzzer"],
        reason: "is driven high while Espruino starts, as that lights the display",
      },
      {
        pins: "V0",
        refuses: ["motor-input", "motor-direction", "trigger", "digital-input", "i2c"],
        reason: "is the display, and no real pin",
      },
    ],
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
  notes: [
    "Pin D12 is marked 12 or P12, and so on.",
    "Its pins float for about four seconds at power-up, so do not leave out the resistors to ground.",
    "D3, D4, D7 and D10 also drive the display. To use them, leave out `statusLed`.",
  ],
};
