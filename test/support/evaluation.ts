/** A console line that evaluates `source` globally and prints the outcome between markers. */
export function evaluation(source: string): string {
  const text = `atob("${Buffer.from(source, "latin1").toString("base64")}")`;
  const report = (outcome: string, value: string) =>
    `print("<"+"<${outcome} "+JSON.stringify(${value})+">>")`;
  return `\x10try{${report("gave", `eval(${text})`)}}catch(e){${report("threw", '""+e')}}\n`;
}

const OUTCOME = /<<(gave|threw) (.*)>>\r?\n/;

export function hasOutcome(output: string): boolean {
  return OUTCOME.test(output);
}

/** The value that an `evaluation` gave, and the rest of the output. Throws what it threw. */
export function takeOutcome(output: string): { value: unknown; rest: string } {
  const [whole, outcome, json] = OUTCOME.exec(output)!;
  if (outcome === "threw") throw new Error(`Espruino threw ${json}`);
  return {
    value: json === "undefined" ? undefined : JSON.parse(json),
    rest: output.replace(whole, ""),
  };
}
