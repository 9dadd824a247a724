// Runs the `espruino` package, which adds globals, logs freely and weakens TLS for its whole process.
// Its only device is the channel to the parent, which owns the port: it lists and opens nothing.
/* global Espruino */
// eslint-disable-next-line @typescript-eslint/no-require-imports
const espruino = require("../../dist/espruino/index.js");

const PORT = "parent";

/** What else would scan for boards, fetch from the web, or change the code or the clock. */
const SETTINGS = {
  ENV_ON_CONNECT: false,
  BLUETOOTH_LOW_ENERGY: false,
  BLUETOOTH_LOW_ENERGY_DBUS: false,
  BOARD_JSON_URL: "",
  MODULE_URL: "",
  COMPILATION: false,
  SET_TIME_ON_WRITE: false,
  RESET_BEFORE_SEND: false,
  SAVE_ON_SEND: 3,
  LOAD_STORAGE_FILE: 0,
};

function parentDevice() {
  return {
    name: PORT,
    getPorts: (found) => found([{ path: PORT }], true),
    open(_path, opened, received) {
      process.on("message", ({ data }) =>
        received(Uint8Array.from(Buffer.from(data, "latin1")).buffer),
      );
      opened({});
    },
    write: (data, written) => process.send({ data }, written),
    close() {},
  };
}

function writeFile({ name, code, version, throttle }) {
  const { Core } = Espruino;
  Object.assign(Espruino.Config, SETTINGS, { SAVE_STORAGE_FILE: name });
  Core.Serial.devices.splice(0, Infinity, parentDevice());
  Core.Env.setFirmwareVersion(version);
  Core.Serial.startListening(() => {});
  Core.Serial.open(PORT, () => {
    Core.Serial.setSlowWrite(throttle, true);
    onlySaveOnSend()(code, (lines) => {
      Core.CodeWriter.writeToEspruino(lines, () => process.send({ done: true }));
    });
  });
}

/** Turns code into `Storage.write` lines. The other transforms would look up each `require`. */
function onlySaveOnSend() {
  let transform;
  Espruino.addProcessor = (_event, processor) => (transform = processor);
  Espruino.Plugins.SaveOnSend.init();
  return transform;
}

process.once("message", (job) => espruino.init(() => writeFile(job)));
process.once("disconnect", () => process.exit());
