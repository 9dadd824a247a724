import { defineConfig } from "espalier";

export default defineConfig({
  board: "rp2040",
  tree: "main.btc",
  motors: {
    left: { driver: "two-input", in1: "D2", in2: "D3" },
    right: { driver: "two-input", in1: "D4", in2: "D5" },
  },
  button: { pin: "D6" },
  // Their cones overlap straight ahead.
  sonars: {
    eyeLeft: { trigger: "D10", echo: "D11", at: { degrees: 12 } },
    eyeRight: { trigger: "D12", echo: "D13", at: { degrees: -12 } },
  },
  pingGapMs: 40,
  // True over the ring's border.
  inputs: {
    edgeLeft: { type: "digital", pin: "D16", senses: "line", at: { degrees: 40 } },
    edgeRight: { type: "digital", pin: "D17", senses: "line", at: { degrees: -40 } },
  },
});
