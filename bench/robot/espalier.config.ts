import { defineConfig } from "espalier";

export default defineConfig({
  board: "rp2040",
  motors: {
    left: { driver: "two-input", in1: "D2", in2: "D3" },
    right: { driver: "two-input", in1: "D4", in2: "D5" },
  },
  sonars: {
    front: { trigger: "D10", echo: "D11" },
    portside: { trigger: "D12", echo: "D13" },
    starboard: { trigger: "D14", echo: "D15" },
  },
  button: { pin: "D6" },
  statusLed: "D25",
  leaves: "bench-leaves.ts",
  // The black box is measured apart.
  pools: { log: 0 },
});
