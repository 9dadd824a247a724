import { expect, test } from "vitest";
import { BUILT_INS } from "../../src/compiler/nodes/catalogue.js";
import { searchAllStates } from "./all-states.js";
import { SEEDS_FOR_ALL_KINDS, smallTree } from "./small-tree.js";
import { compile, proofsOf } from "./support.js";

const SEEDS = Number(process.env.ESPALIER_SEEDS ?? SEEDS_FOR_ALL_KINDS);
const MOST_STATES = 3000;

const kinds = new Set();
const results = { proved: 0, broken: 0 };

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  "the prover agrees with a search of all states, for seed %i",
  async (seed) => {
    const { text, shape, gaps } = smallTree(seed);
    const compiled = compile(text, shape);
    const broken = searchAllStates(compiled, gaps, MOST_STATES);
    expect(broken, text).toBeDefined();
    const proofs = await proofsOf(compiled);
    expect(
      proofs.map(({ rule, result, why }) => [rule, why ?? result]),
      text,
    ).toEqual(proofs.map(({ rule }) => [rule, broken.has(rule) ? "broken" : "proved"]));
    for (const { name } of compiled.map.nodes) kinds.add(name);
    for (const { result } of proofs) results[result]++;
  },
);

test("those trees have every kind of node, and plenty of each verdict", () => {
  expect(
    [...BUILT_INS.keys(), "if", "Sub", "Act", "Ask", "Tell", "Steer"].filter(
      (name) => !kinds.has(name),
    ),
  ).toEqual([]);
  expect(Math.min(results.proved, results.broken)).toBeGreaterThan(SEEDS);
});
