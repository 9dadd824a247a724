import { defineConfig } from "espalier";

export default defineConfig({
  board: "rp2040",
  tree: "main.btc",
  motors: {
    left: {
      driver: "two-input",
      in1: "D2",
      in2: "D3",
      encoder: { a: "D12", b: "D13", countsPerTurn: 585 },
    },
    right: {
      driver: "two-input",
      in1: "D4",
      in2: "D5",
      encoder: { a: "D14", b: "D15", countsPerTurn: 585 },
    },
  },
  body: { wheelDiameterMm: 60, wheelBaseMm: 155 },
  button: { pin: "D6" },
  once: true,
});
