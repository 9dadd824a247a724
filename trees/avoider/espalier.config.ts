import { defineConfig } from "espalier";

export default defineConfig({
  board: "rp2040",
  tree: "main.btc",
  motors: {
    left: { driver: "two-input", in1: "D2", in2: "D3" },
    right: { driver: "two-input", in1: "D4", in2: "D5" },
  },
  button: { pin: "D6" },
  // Close together, and angled so that their cones leave almost no gap for a corner to hide in.
  sonars: {
    front: { trigger: "D10", echo: "D11", maxMm: 2000 },
    portside: {
      trigger: "D12",
      echo: "D13",
      maxMm: 2000,
      at: { forwardMm: 40, leftMm: 20, degrees: 35 },
    },
    starboard: {
      trigger: "D14",
      echo: "D15",
      maxMm: 2000,
      at: { forwardMm: 40, leftMm: -20, degrees: -35 },
    },
  },
});
