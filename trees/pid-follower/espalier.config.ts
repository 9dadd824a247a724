import { defineConfig } from "espalier";

export default defineConfig({
  board: "rp2040",
  tree: "main.btc",
  motors: {
    left: { driver: "two-input", in1: "D2", in2: "D3" },
    right: { driver: "two-input", in1: "D4", in2: "D5" },
  },
  button: { pin: "D6" },
  devices: {
    line: {
      type: "analog-line",
      pins: ["D26", "D27", "D28"],
      spacingMm: 16,
      at: { forwardMm: 60 },
    },
  },
});
