import { defineConfig } from "espalier";

export default defineConfig({
  board: "rp2040",
  tree: "main.btc",
  tickMs: 1,
  motors: {
    left: { driver: "two-input", in1: "D2", in2: "D3" },
    right: { driver: "two-input", in1: "D4", in2: "D5" },
  },
  sonars: { front: { trigger: "D10", echo: "D11" } },
  inputs: {
    lineLeft: { type: "analog", pin: "D26" },
    lineMiddle: { type: "analog", pin: "D27" },
    lineRight: { type: "analog", pin: "D28" },
  },
  button: { pin: "D6" },
  statusLed: "D25",
});
