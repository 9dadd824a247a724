import fc from "fast-check";
import { expect, test } from "vitest";
import { configText, readConfig, withKey } from "../../src/studio/state/config-text.js";

const COMMENTED = `import { defineConfig } from "espalier";

// Ours.
export default defineConfig({
  kit: "xrp", // The beta.
  motors: { left: { trim: -3 } },
  tickMs: 20 /* slow */,
  // Last, with a comma.
});
`;

test("a change keeps the layout and every comment", () => {
  let text = withKey(COMMENTED, ["motors", "left", "invert"], true);
  text = withKey(text, ["motors", "left", "trim"], undefined);
  text = withKey(text, ["sonars", "front"], false);
  text = withKey(text, ["tickMs"], 10);
  expect(text).toBe(
    COMMENTED.replace("trim: -3", "invert: true")
      .replace("20", "10")
      .replace("comma.\n", "comma.\n  sonars: { front: false },\n"),
  );
});

test("any run of changes reads back as the same changes to the data", () => {
  const key = fc.constantFrom("a", "b", "c d", "constructor", "7");
  const value = fc.oneof(
    fc.integer(),
    fc.boolean(),
    fc.string({ unit: "binary" }),
    fc.array(fc.nat()),
    fc.constant(undefined),
  );
  const changed = (data, [first, ...rest]: string[], to) => {
    const within = typeof data === "object" && !Array.isArray(data) ? data : undefined;
    const old = within && Object.hasOwn(within, first) ? within[first] : undefined;
    if (to === undefined && old === undefined) return data;
    return { ...within, [first]: rest.length > 0 ? changed(old, rest, to) : to };
  };
  fc.assert(
    fc.property(
      fc.constantFrom(COMMENTED, configText({}), "export default {a: 1}"),
      fc.array(fc.tuple(fc.array(key, { minLength: 1, maxLength: 3 }), value)),
      (start, changes) => {
        const text = changes.reduce((sofar, [path, to]) => withKey(sofar, path, to), start);
        const data = changes.reduce(
          (sofar, [path, to]) => changed(sofar, path, to),
          readConfig(start),
        );
        expect(JSON.parse(JSON.stringify(readConfig(text)))).toEqual(
          JSON.parse(JSON.stringify(data)),
        );
        for (const comment of start.match(/\/[/*] .*?[./](?=,?$)/gm) ?? [])
          expect(text).toContain(comment);
      },
    ),
    { seed: 18, numRuns: 200 },
  );
});

test.each([
  "export default { a: f() }",
  "export default f({})",
  "export default { get a() { return 1 } }",
  "export default { [a]: 1 }",
  "export default { ...a }",
  "export default { a }",
  "export default { a: `${1}` }",
  "export default { __proto__: { a: 1 } }",
  "export default { a: 1, a: 2 }",
  "export default defineConfig({}, f())",
  'import "./other.js"; export default {}',
  "f(); export default {}",
])("%s is not data", (text) => {
  expect(() => readConfig(text)).toThrow(/is code|twice/);
});

test("a key within a call to a device can be changed, and one that code gives cannot", () => {
  const text = 'export default { devices: { eye: eye({ pin: "D2" }) }, tickMs: 2 * TEN }';
  expect(withKey(text, ["devices", "eye", "pin"], "D3")).toBe(text.replace("D2", "D3"));
  expect(() => withKey(text, ["tickMs"], 5)).toThrow("line 1 is code");
});
