import { defineConfig } from "espalier";

// `espalier wiring` lists the kit's parts. After an edit here, run `espalier flash`.
export default defineConfig({
  kit: "xrp",
  // Give only what differs, such as: body: { wheelDiameterMm: 59.5 },
});
