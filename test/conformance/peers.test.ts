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

  test("every btcpp case with no quirk matches its peer, unless it works with decimals", () => {
    const cases = fixtureCases("btcpp").filter((each) => quirksOf(each).length === 0);
    const results = cases.map((each) => runCase(each, emitter));
    results.forEach((result, index) => {
      const { id, ticks } = cases[index];
      if (result.refused) expect(result.refused).toMatch(/this is a decimal/);
      else expect(result).toEqual({ id, ticks });
    });
    expect(results.filter(({ refused }) => refused)).toHaveLength(3);
  });
});
