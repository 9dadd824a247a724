import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export type Served = Record<string, string | ((response: ServerResponse) => void)>;

/** Serves files on the loopback address until the test ends, and lists what was asked for. */
export async function moduleServer(files: Served) {
  const asked: string[] = [];
  const server = createServer(({ url }, response) => {
    const name = url!.slice(1);
    const file = Object.hasOwn(files, name) ? files[name] : undefined;
    asked.push(name);
    if (typeof file === "function") file(response);
    else response.writeHead(file === undefined ? 404 : 200).end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function close(): void {
    server.close();
    server.closeAllConnections();
  }
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked, close };
}
