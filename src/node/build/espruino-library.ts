/** How Espruino's library differs from ES5's. A firmware test holds these lists to the interpreter. */

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Members of ES5 that Espruino lacks, by the TypeScript interface that declares them. */
export const MISSING_MEMBERS: Readonly<Record<string, ReadonlySet<string> | undefined>> = {
  Object: words("toLocaleString isPrototypeOf propertyIsEnumerable"),
  ObjectConstructor: words("seal freeze preventExtensions isSealed isFrozen isExtensible"),
  Function: words("arguments caller"),
  String: words("localeCompare search toLocaleLowerCase toLocaleUpperCase"),
  Number: words("toExponential toPrecision toLocaleString"),
  Date: words(`toDateString toTimeString toLocaleString toLocaleDateString toLocaleTimeString
    setUTCMilliseconds setUTCSeconds setUTCMinutes setUTCHours setUTCDate setUTCMonth setUTCFullYear`),
  DateConstructor: words("UTC"),
  RegExp: words("global ignoreCase multiline compile"),
  Error: words("name"),
  Array: words("toLocaleString lastIndexOf reduceRight"),
  ArrayBuffer: words("slice"),
  ArrayBufferConstructor: words("isView"),
  TypedArray: words("BYTES_PER_ELEMENT copyWithin lastIndexOf reduceRight toLocaleString"),
  TypedArrayConstructor: words("BYTES_PER_ELEMENT of from"),
};

/** Members from after ES5 that Espruino has. */
export const LATER_MEMBERS: Readonly<Record<string, ReadonlySet<string> | undefined>> = {
  ObjectConstructor: words("assign values entries fromEntries setPrototypeOf"),
  String: words("includes startsWith endsWith repeat padStart padEnd replaceAll"),
  Math: words("sign"),
  Array: words("fill find findIndex includes"),
  TypedArray: words("includes"),
};

export const MISSING_GLOBALS = words(
  "decodeURI encodeURI escape unescape EvalError RangeError URIError Intl",
);

const GLOBALS = words(`
  E Graphics HIGH LOW I2C SPI Serial OneWire Pin Promise Waveform Modules Uint24Array
  analogRead analogWrite digitalPulse digitalRead digitalWrite pinMode getPinMode shiftOut
  setInterval changeInterval clearInterval setTimeout clearTimeout setWatch clearWatch
  atob btoa console print process require global globalThis getSerial getTime setTime load reset
  peek8 peek16 peek32 poke8 poke16 poke32
  USB Bluetooth NRF Jolt Puck Pixl Microbit ESP32 ESP8266 NodeMCU`);

const PIN_OR_DEVICE = /^([A-HV]\d{1,2}|(LED|BTN|I2C|SPI|Serial)\d?)$/;

/** Whether Espruino adds this global to ES5's, on some board at least. */
export function isEspruinoGlobal(name: string): boolean {
  return GLOBALS.has(name) || PIN_OR_DEVICE.test(name);
}

/** The first thing in a regular expression that Espruino would fail to match, with no error. */
export function unsupportedInPattern(pattern: string, flags: string): string | undefined {
  const flag = /[^gi]/.exec(flags);
  if (flag) return `the flag \`${flag[0]}\``;
  const tokens = pattern.match(/\\.|\[(?:\\.|[^\]])*\]|\{\d+,?\d*\}|\)[*+]|./gs) ?? [];
  const token = tokens.find((each) => /^(\?|\{\d.*|\)[*+]|\\[bB1-9])$/.test(each));
  return token && `\`${token}\``;
}
