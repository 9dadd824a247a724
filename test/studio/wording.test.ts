import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/node/package-path.js";
import { inPageTerms, TERMS } from "../../src/studio/parts/wording.js";

const SPEAKERS = /^(link|robot|compiler|language|devices|editing|views.log-text).*\.ts$/;
const ONLY_FOR_COMMANDS = /doctor|install-file/;

/** Each line of the code whose messages the page shows. */
const LINES = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" })
  .filter((name) => SPEAKERS.test(name) && !ONLY_FOR_COMMANDS.test(name))
  .flatMap((name) => readFileSync(packagePath("src", name), "utf8").split("\n"))
  .filter((line) => !/^\s*(\/?\*|\/\/)/.test(line))
  .map((line) => line.replaceAll("\\`", "`"));

test("advice is put in the page's terms", () => {
  expect(inPageTerms("It is for another robot.\nRun `espalier flash`.")).toBe(
    "It is for another robot.\nFlash the board.",
  );
  expect(
    inPageTerms("Check the cable, then run `espalier status`, which tells if code has hung."),
  ).toBe("Check the cable.");
});

test("every term is for words that some message has", () => {
  expect(TERMS.filter(([words]) => !LINES.some((line) => line.match(words)))).toEqual([]);
});

test("no message is left with a command or a flag, unless it is about `doctor`", () => {
  const left = LINES.map(inPageTerms).filter((line) =>
    /`espalier [a-z]|[ `]--[a-z]+\b[`,.]/.test(line),
  );
  // The last is a comment in a file that a download has.
  expect(left.filter((line) => !/doctor|ifSilent|Written by/.test(line))).toEqual([]);
});
