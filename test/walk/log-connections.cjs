// Preloaded into every process of the walk, to show that it needs no network.
const { appendFileSync } = process.getBuiltinModule("node:fs");
const { Socket } = process.getBuiltinModule("node:net");

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...parameters) {
  const { host = "localhost", port, path } = parameters.flat()[0];
  if (port || !path) appendFileSync(process.env.CONNECTION_LOG, `${host}:${port}\n`);
  return connect.apply(this, parameters);
};
