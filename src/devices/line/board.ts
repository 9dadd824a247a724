import type { Pin, PinMode } from "../../runtime/espruino.js";
import type { Setter } from "../../runtime/pins/pin-robot.js";

declare const pinMode: PinMode;

export const enum Line {
  /** The top of a reading, of a position, and of a share of the way from the floor to the line. */
  Full = 1000,
  /** With a smaller share, a sensor has no say in the position. */
  Noise = 100,
  /** With this share, a sensor sees the line. */
  Seen = 500,
  /** The least by which black must read above white. */
  LeastContrast = 50,
}

/** After the position, in the order of the channels. */
const enum Place {
  Lost = 1,
  Count,
  FirstRaw,
}

/** @shorten */
export interface LineSensors {
  inputs: Pin[];
  readPin: (pin: Pin) => number;
  fullScale: number;
  /** `fullScale` if black reads low, or else 0. */
  flip: number;
  /** For each sensor, what it reads over the floor, and over the line. */
  overFloor: number[];
  overLine: number[];
  /** The position while the line is lost. */
  lastSide: number;
  isCalibrated: number;
  isSweeping: number;
  lightest: number[];
  darkest: number[];
}

export function setModes(pins: Pin[], mode: string): void {
  for (let i = 0; i < pins.length; i++) pinMode(pins[i], mode);
}

export function openLine(
  pins: Pin[],
  readPin: (pin: Pin) => number,
  fullScale: number,
  flip: number,
  overFloor: number[],
  overLine: number[],
): LineSensors {
  return {
    inputs: pins,
    readPin: readPin,
    fullScale: fullScale,
    flip: flip,
    overFloor: overFloor,
    overLine: overLine,
    lastSide: 0,
  } as LineSensors;
}

export function locate(line: LineSensors, readings: Int32Array, place: number): void {
  const last = line.inputs.length - 1;
  let total = 0;
  let moment = 0;
  let count = 0;
  let raw, weight;
  for (let i = 0; i <= last; i++) {
    raw = (line.readPin(line.inputs[i]) * line.fullScale + 0.5) | 0;
    // Noise can take an nRF52's reading below 0.
    raw = raw < 0 ? line.flip : Math.abs(line.flip - raw);
    readings[place + Place.FirstRaw + i] = raw;
    weight = line.overFloor[i];
    weight = ((((raw - weight) * Line.Full) / (line.overLine[i] - weight)) | 0) - Line.Noise;
    if (weight > 0) {
      total += weight;
      moment += weight * (last - 2 * i);
      if (weight >= Line.Seen - Line.Noise) count++;
    }
  }
  const position = count ? ((moment * Line.Full) / (total * last)) | 0 : line.lastSide;
  if (position) line.lastSide = position > 0 ? Line.Full : -Line.Full;
  readings[place] = position;
  readings[place + Place.Lost] = count ? 0 : 1;
  readings[place + Place.Count] = count;
}

/** `locate`, for sensors that can be calibrated. The channel after the readings says if they are. */
export function locateAndLearn(line: LineSensors, readings: Int32Array, place: number): void {
  locate(line, readings, place);
  place += Place.FirstRaw;
  readings[place + line.inputs.length] = line.isCalibrated | 0;
  if (!line.isSweeping) return;
  for (let i = 0; i < line.inputs.length; i++) {
    line.lightest[i] = Math.min(line.lightest[i], readings[place + i]);
    line.darkest[i] = Math.max(line.darkest[i], readings[place + i]);
  }
}

/** What a sweep has found is taken at its end, and only if every sensor has met the line. */
export function sweeper(line: LineSensors, isDark: boolean): Setter {
  return function (isOn) {
    if (!isOn === !line.isSweeping) return;
    line.isSweeping = isOn;
    if (isOn) {
      line.lightest = new Array<number>(line.inputs.length).fill(Line.Full);
      line.darkest = new Array<number>(line.inputs.length).fill(0);
      return;
    }
    line.isCalibrated = +line.darkest.every(function (black, i) {
      return black - line.lightest[i] >= Number(Line.LeastContrast);
    });
    if (!line.isCalibrated) return;
    line.overFloor = isDark ? line.lightest : line.darkest;
    line.overLine = isDark ? line.darkest : line.lightest;
  };
}
