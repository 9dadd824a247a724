/** Syntax that Espruino refuses or misreads, as it stands or once lowered to ES5. */
const syntax = {
  "SpreadElement, :function > RestElement, ArrayPattern > RestElement, ObjectPattern > RestElement":
    "Spread and rest need helpers that Espruino gets wrong.",
  "ClassDeclaration, ClassExpression": "Lowered classes rely on hoisting, which Espruino lacks.",
  ":function[async=true], :function[generator=true]": "Espruino has no async or generators.",
  LabeledStatement: "Espruino has no labels.",
  ForOfStatement: "Lowered for-of works on arrays alone, and costs more than a plain loop.",
  "SwitchCase[test=null] ~ SwitchCase": "Espruino needs `default` to come last.",
  "AssignmentExpression > MemberExpression.left[property.name='length']":
    "Espruino cannot set an array's length.",
  "AssignmentExpression[operator!='='] > CallExpression.right":
    "Espruino reads the left side after the call. Keep the call's result in a variable first.",
  "Literal[regex.pattern=/[?{]/]": "Espruino's regular expressions lack `?` and `{n}`.",
  "Identifier[name=/^(of|static)$/]": "Espruino reserves this name.",
  "Identifier[name='arguments']": "Espruino pads `arguments` to the declared parameters.",
};

const missingGlobals = ["Map", "Set", "WeakMap", "WeakSet", "Symbol", "RangeError", "Proxy"];

const missingMethods = {
  Object: ["freeze"],
  Array: ["from"],
  Math: ["imul", "trunc", "fround", "hypot"],
  Number: ["isInteger", "isFinite"],
};

/** ESLint rules that keep on-board code to the JavaScript that Espruino runs. */
export const espruinoRules = {
  "no-restricted-syntax": [
    "error",
    ...Object.entries(syntax).map(([selector, message]) => ({ selector, message })),
  ],
  "no-restricted-globals": ["error", ...missingGlobals, "Buffer"],
  "no-restricted-properties": [
    "error",
    ...Object.entries(missingMethods).flatMap(([object, properties]) =>
      properties.map((property) => ({ object, property })),
    ),
    { property: "flat" },
    { property: "flatMap" },
  ],
  // Espruino hoists nothing. The minifier moves functions up, but not variables.
  "@typescript-eslint/no-use-before-define": ["error", { variables: false, functions: false }],
};
