import { defineConfig } from "espalier";

export default defineConfig({
  board: "rp2040",
  tree: "main.btc",
  motors: {
    left: { driver: "two-input", in1: "D2", in2: "D3" },
    right: { driver: "two-input", in1: "D4", in2: "D5" },
  },
  button: { pin: "D6" },
  sonars: { front: { trigger: "D10", echo: "D11", maxMm: 2000 } },
  inputs: { battery: { type: "analog", pin: "D26", senses: "battery" } },
  outputs: {
    lamp: { type: "digital", pin: "D7" },
    horn: { type: "digital", pin: "D8" },
  },
  pools: { code: 6144 },
});
