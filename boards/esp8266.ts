import type { ListedBoard } from "./listed.js";

export const esp8266: ListedBoard = {
  id: "esp8266",
  name: "ESP8266 (4 MB)",
  espruinoIds: ["ESP8266_4MB"],
  family: "esp8266",
  thumb: false,
  megahertz: 160,
  variables: 1600,
  variableBytes: 12,
  storageBytes: 192 * 1024,
  baud: 115200,
  usb: false,
  bluetooth: false,
  watchdog: false,
  emulated: false,
  pins: {
    all: "D0 D1 D2 D3 D4 D5 D12 D13 D14 D15 D16 A0",
    analog: "A0",
    console: "D1 D3",
    inputOnly: "A0",
    noWatch: "D16 A0",
  },
  wiring: {
    motors: {
      left: { driver: "two-input", in1: "D12", in2: "D13" },
      right: { driver: "two-input", in1: "D14", in2: "D5" },
    },
    sonars: { front: { trigger: "D16", echo: "D4" } },
    button: { pin: "D2" },
  },
  notes: [
    "It has no watchdog that Espalier can use, so a leaf that hangs may leave the motors running.",
    "Its memory holds only a tree of about 25 nodes. `espalier build` says whether one fits.",
    "Pins go by GPIO number, not by the labels on a NodeMCU or D1 mini.",
    "Do not hold the button at power-up: the chip will not boot with D2 low.",
  ],
};
