import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { serveViewer } from "../../src/node/viewer/server.js";

const SCENE = { title: "main.btc", subtitle: "", nodes: [], variables: [], gauges: [] };

async function serve(options = {}) {
  const viewer = await serveViewer(SCENE, options);
  onTestFinished(() => viewer.close());
  return new URL(viewer.url);
}

async function statusOf(url, path, options = {}) {
  const [response] = await once(request(new URL(path, url), options).end(), "response");
  response.destroy();
  return response.statusCode;
}

test("the viewer listens on loopback, and answers to either of its names", async () => {
  const url = await serve();
  expect(url.hostname).toBe("127.0.0.1");
  expect(await statusOf(url, "/")).toBe(200);
  expect(await statusOf(url, "/frames", { headers: { host: `localhost:${url.port}` } })).toBe(200);
  expect(await statusOf(url, "/package.json")).toBe(404);
});

test.each(["/", "/frames"])("%s is refused to another Host or Origin", async (path) => {
  const url = await serve();
  for (const headers of [
    { host: `example.test:${url.port}` },
    { host: "127.0.0.1:1" },
    { origin: "http://example.test" },
    { origin: "null" },
  ]) {
    expect(await statusOf(url, path, { headers })).toBe(403);
  }
});

test("only the viewer's own page can stop the robot", async () => {
  const onStop = vi.fn();
  const url = await serve({ onStop });
  const post = (headers) => statusOf(url, "/stop", { method: "POST", headers });
  expect(await post({})).toBe(403);
  expect(await post({ origin: "http://example.test" })).toBe(403);
  expect(await statusOf(url, "/stop")).toBe(404);
  expect(onStop).not.toHaveBeenCalled();
  expect(await post({ origin: url.origin })).toBe(204);
  expect(onStop).toHaveBeenCalledOnce();
});

test("a stop that fails is not reported as done", async () => {
  const url = await serve({ onStop: () => Promise.reject(new Error("no answer")) });
  expect(await statusOf(url, "/stop", { method: "POST", headers: { origin: url.origin } })).toBe(
    500,
  );
});

test("a port that is taken is a clear error", async () => {
  const { port } = await serve();
  await expect(serveViewer(SCENE, { port: Number(port) })).rejects.toThrow(/cannot use port/);
});
