import { defineConfig } from "espalier";

// `espalier wiring` lists the kit's parts. After an edit here, run `espalier flash`.
export default defineConfig({
  kit: "maqueen",
  // Give only what differs, such as: motors: { left: { trim: -4 } },
});
