/** Text that has a value of this type on the board. */
export class Code<Value> {
  declare private readonly value: Value;
  constructor(readonly text: string) {}
}

export const code = <Value>(text: string): Code<Value> => new Code(text);

/** The text of a call on the board. Its arguments go as JSON, but for those that are `code`. */
export function call<Parameters extends unknown[]>(
  script: Code<(...parameters: Parameters) => unknown>,
  ...values: NoInfer<{ [Place in keyof Parameters]: Parameters[Place] | Code<Parameters[Place]> }>
): string {
  const texts = values.map((value) => (value instanceof Code ? value.text : JSON.stringify(value)));
  return `${script.text}(${texts.join()})`;
}
