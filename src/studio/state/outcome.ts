import { UserError } from "../../base/errors.js";

export type Outcome<Value> =
  | { readonly value: Value; readonly error?: undefined }
  | { readonly value?: undefined; readonly error: Error };

/** Nothing that a project holds may take the page down, as Stop would go with it. */
export function attempt<Value>(make: () => Value): Outcome<Value> {
  try {
    return { value: make() };
  } catch (error) {
    if (!(error instanceof UserError)) console.error(error);
    return { error: error instanceof Error ? error : new Error(String(error)) };
  }
}
