import type { ListedBoard } from "./listed.js";

export const jolt: ListedBoard = {
  id: "jolt",
  name: "Jolt.js",
  espruinoIds: ["JOLTJS"],
  family: "nrf52",
  thumb: true,
  registers: "nrf52",
  megahertz: 64,
  variables: 12000,
  variableBytes: 14,
  storageBytes: 400 * 1024,
  baud: 9600,
  usb: true,
  bluetooth: true,
  watchdog: true,
  emulated: false,
  pins: {
    all: "D0 D1 D2 D3 D6 D8 D26 D29 D31 D38 D39 D41 D44 D45 D46 D47 H0 H1 H2 H3 H4 H5 H6 H7",
    analog: "D2 D3 D29 D31",
    motorDriver: "H0 H1 H2 H3 H4 H5 H6 H7",
    fitted: { D0: "the button", D6: "the red LED", D8: "the green LED", D41: "the blue LED" },
  },
  quirks: {
    invertedOnBoard: "D6 D8 D41",
    chipPins: { H0: 17, H1: 15, H2: 13, H3: 14, H4: 22, H5: 32, H6: 25, H7: 34 },
  },
  wiring: {
    motors: {
      left: { driver: "jolt", in1: "H0", in2: "H1" },
      right: { driver: "jolt", in1: "H2", in2: "H3" },
    },
    sonars: { front: { trigger: "D29", echo: "D3" } },
    button: { pin: "D0", pressed: "high" },
    statusLed: "D6",
  },
  notes: [
    "SCL and SDA are D29 and D3 on Qwiic socket Q0, D31 and D2 on Q1, D45 and D44 on Q2, and D38 and D39 on Q3.",
    "Do not power a sonar from a Qwiic socket, and take its ground from the GND terminal.",
  ],
};
