import { describe, expect, test } from "vitest";
import { fixtureCases, quirksOf, runCase } from "./cases.js";

describe.each(["js", "thumb"])("on the %s emitter", (emitter) => {
  test.each(["btc", "pytrees"])("every %s case with no quirk matches its peer", (peer) => {
    const cases = fixtureCases(peer).filter((each) => quirksOf(each).length === 0);
    expect(cases.length).toBeGreaterThan(250);
    for (const { id, ticks, ...rest } of cases) {
      expect(runCase({ id, ...rest }, emitter)).toEqual({ id, ticks });
    }
  });
});
