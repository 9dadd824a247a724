import { defineConfig } from "espalier";

// `espalier wiring` lists the kit's parts. After an edit here, run `espalier flash`.
export default defineConfig({
  kit: "car",
  // If a wheel turns the wrong way, add: motors: { left: { invert: true } },
});
