// For the lint, as no test compiles the addon where there is no firmware. A warning fails it.
import { loadAddon } from "./addon.js";

loadAddon();
