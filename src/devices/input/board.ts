import type { DigitalRead, Pin } from "../../runtime/espruino.js";

declare const digitalRead: DigitalRead;
declare function analogRead(pin: Pin): number;

export function sampleLevel(readings: Int32Array, place: number, pin: Pin): void {
  readings[place] = digitalRead(pin);
}

export function sampleInverted(readings: Int32Array, place: number, pin: Pin): void {
  readings[place] = digitalRead(pin) ^ 1;
}

export function sampleVoltage(
  readings: Int32Array,
  place: number,
  pin: Pin,
  span: number,
  min: number,
): void {
  // Noise can take an nRF52's reading below 0, and proofs rely on a channel's range.
  readings[place] = Math.round(Math.max(0, analogRead(pin)) * span) + min;
}
