import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serveViewer } from "../../src/node/viewer/server.js";

const SCENE = { title: "main.btc", subtitle: "", nodes: [], variables: [], gauges: [] };

async function serve() {
  const viewer = await serveViewer(SCENE);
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

describe("commands", () => {
  const frameOf = (kind) => ({ ms: 0, statuses: [], values: [], state: { kind, text: kind } });
  const COMMANDS = ["/start?", "/set?assignment=near%3D1&"];

  async function serveRobot(isDone = true) {
    const answer = async () => ({ isDone, text: "" });
    const robot = { stop: vi.fn(answer), order: vi.fn(answer) };
    const viewer = await serveViewer(SCENE, { robot });
    onTestFinished(() => viewer.close());
    viewer.push(frameOf("stopped"));
    const url = new URL(viewer.url);
    const post = (path, headers = { origin: url.origin }) =>
      statusOf(url, path, { method: "POST", headers });
    async function ticket() {
      let text = "";
      for await (const part of (await fetch(`${url}frames`)).body) {
        const [, heartbeat] = /heartbeat\ndata: (.*)\n/.exec((text += Buffer.from(part))) ?? [];
        if (heartbeat) return `ticket=${JSON.parse(heartbeat).ticket}`;
      }
    }
    return { viewer, robot, url, post, ticket };
  }

  test.each(["/stop?", ...COMMANDS])("only the viewer's own page can post %s", async (route) => {
    const { robot, url, post, ticket } = await serveRobot();
    const path = route + (await ticket());
    const calls = () => robot.stop.mock.calls.length + robot.order.mock.calls.length;
    for (const headers of [
      {},
      { origin: "null" },
      { origin: "http://example.test" },
      { origin: "http://127.0.0.1:1" },
      { origin: `http://example.test:${url.port}`, host: `example.test:${url.port}` },
    ]) {
      expect(await post(path, headers)).toBe(403);
    }
    expect(await statusOf(url, path)).toBe(404);
    expect(calls()).toBe(0);
    expect(await post(route + (await ticket()))).toBeLessThan(300);
    expect(calls()).toBe(1);
  });

  test.each([
    [true, 204],
    [false, 500],
  ])("a stop needs no ticket, and is reported as the board has it (%s)", async (isDone, status) => {
    expect(await (await serveRobot(isDone)).post("/stop")).toBe(status);
  });

  describe.each(COMMANDS)("%s", (route) => {
    test.each([
      ["it has been used", ({ post }, path) => post(path)],
      ["a page's stop", ({ post }) => post("/stop")],
      ["the terminal's stop", ({ viewer }) => viewer.showStatus({ isStale: false, stop: "asked" })],
      ["a lost link", ({ viewer }) => viewer.showStatus({ isStale: true })],
      [
        "a start and a stop by the robot's button",
        ({ viewer }) => ["running", "stopped"].forEach((kind) => viewer.push(frameOf(kind))),
      ],
      ["three seconds", () => vi.setSystemTime(Date.now() + 3000)],
    ])("is refused with a ticket from before %s", async (_, intervene) => {
      onTestFinished(() => void vi.useRealTimers());
      const served = await serveRobot();
      const path = route + (await served.ticket());
      await intervene(served, path);
      served.robot.order.mockClear();
      expect(await served.post(path)).toBe(409);
      expect(served.robot.order).not.toHaveBeenCalled();
    });

    test("is refused with no ticket, and none is to be had while a stop is owed", async () => {
      const { viewer, robot, post, ticket } = await serveRobot();
      expect(await post(route)).toBe(409);
      viewer.showStatus({ isStale: false, stop: "failed" });
      expect(await post(route + (await ticket()))).toBe(409);
      expect(robot.order).not.toHaveBeenCalled();
    });
  });

  test("a robot that is running is not started again", async () => {
    const { viewer, post, ticket } = await serveRobot();
    viewer.push(frameOf("running"));
    expect(await post(`/start?${await ticket()}`)).toBe(409);
  });

  test.each(["start", "", "near=", `near=${"1".repeat(1000)}`])(
    "only a short assignment can be set (%#)",
    async (text) => {
      const { robot, post, ticket } = await serveRobot();
      expect(await post(`/set?assignment=${text}&${await ticket()}`)).toBe(400);
      expect(robot.order).not.toHaveBeenCalled();
    },
  );
});

test("a port that is taken is a clear error", async () => {
  const { port } = await serve();
  await expect(serveViewer(SCENE, { port: Number(port) })).rejects.toThrow(/cannot use port/);
});
