import { byteString } from "../../base/bytes.js";
import { Kept, Op, Register } from "./board.js";

/*
 * ST publishes no register map for the VL53L0X, only its driver, STSW-IMG005. These are the
 * accesses that the driver makes for the default mode, with its names where it has any.
 */

export type Step = readonly [op: Op, register: number, value: number];

const SYSRANGE_START = 0x00;
const SEQUENCE_CONFIG = 0x01;
const INTERRUPT_CONFIG = 0x0a;
const MSRC_CONFIG_CONTROL = 0x60;
const GPIO_ACTIVE_HIGH = 0x84;
const PADS_AT_2V8 = 0x89;
const STOP_VARIABLE = 0x91;
const REFERENCE_CELLS = 0xb0;
const MODEL_ID = 0xc0;

/** From pairs in hexadecimal, as `register=value`. Register ff chooses a page of registers. */
function writes(pairs: string): Step[] {
  return [...pairs.matchAll(/(\w\w)=(\w\w)/g)].map(([, register, value]) => [
    Op.Write,
    parseInt(register, 16),
    parseInt(value, 16),
  ]);
}

const write = (register: number, value: number): Step => [Op.Write, register, value];
const CLEAR_INTERRUPT = write(Register.InterruptClear, 1);

function onHiddenPage(...steps: Step[]): Step[] {
  return [...writes("80=01 ff=01 00=00"), ...steps, ...writes("00=01 ff=00 80=00")];
}

function calibration(sequence: number, start: number): Step[] {
  return [
    write(SEQUENCE_CONFIG, sequence),
    write(SYSRANGE_START, start),
    [Op.AwaitBits, Register.InterruptStatus, 0x07],
    CLEAR_INTERRUPT,
    write(SYSRANGE_START, 0),
  ];
}

/** Of the factory's calibration, the part that says which reference cells to use. */
const READ_CELLS: Step[] = [
  ...writes("ff=06"),
  [Op.SetBits, 0x83, 0x04],
  ...writes("ff=07 81=01 80=01 94=6b 83=00"),
  [Op.AwaitBits, 0x83, 0xff],
  ...writes("83=01"),
  [Op.Keep, 0x92, Kept.Cells],
  ...writes("81=00 ff=06"),
  [Op.ClearBits, 0x83, 0x04],
  ...writes("ff=01"),
];

const DEFAULT_TUNING = writes(`
  ff=01 00=00
  ff=00 09=00 10=00 11=00 24=01 25=ff 75=00
  ff=01 4e=2c 48=00 30=20
  ff=00 30=09 54=00 31=04 32=03 40=83 46=25 60=00 27=00 50=06 51=00 52=96 56=08 57=30 61=00 62=00
        64=00 65=00 66=a0
  ff=01 22=32 47=14 49=ff 4a=00
  ff=00 7a=0a 7b=00 78=21
  ff=01 23=34 42=00 44=ff 45=26 46=05 40=40 0e=06 20=1a 43=40
  ff=00 34=03 35=44
  ff=01 31=04 4b=09 4c=05 4d=04
  ff=00 44=00 45=20 47=08 48=28 67=00 70=04 71=01 72=fe 76=00 77=00
  ff=01 0d=01
  ff=00 80=01 01=f8
  ff=01 8e=01 00=01
  ff=00 80=00`);

export function setUpSteps(): Step[] {
  return [
    // A reset of the board may have left the chip on any page, or still ranging.
    ...writes("ff=00"),
    [Op.AwaitValue, MODEL_ID, 0xee],
    write(SYSRANGE_START, 0),
    [Op.SetBits, PADS_AT_2V8, 0x01],
    ...writes("88=00"),
    ...onHiddenPage([Op.Keep, STOP_VARIABLE, Kept.StopVariable]),
    [Op.SetBits, MSRC_CONFIG_CONTROL, 0x12],
    write(SEQUENCE_CONFIG, 0xff),

    ...onHiddenPage(...READ_CELLS),
    ...writes("ff=01 4f=00 4e=2c ff=00 b6=b4"),
    ...Array.from({ length: 6 }, (_, byte): Step => [
      Op.PickCells,
      REFERENCE_CELLS + byte,
      8 * byte,
    ]),
    ...DEFAULT_TUNING,
    write(INTERRUPT_CONFIG, 0x04),
    [Op.ClearBits, GPIO_ACTIVE_HIGH, 0x10],
    CLEAR_INTERRUPT,

    ...calibration(0x01, 0x41),
    ...calibration(0x02, 0x01),
    write(SEQUENCE_CONFIG, 0xe8),
    // It is still set only if the chip has had power throughout.
    [Op.AwaitBits, PADS_AT_2V8, 0x01],
    ...onHiddenPage([Op.WriteKept, STOP_VARIABLE, Kept.StopVariable]),
    write(SYSRANGE_START, 0x02),
  ];
}

/** As base64, for the driver in JavaScript. */
export function setUpScript(): string {
  return btoa(byteString(Uint8Array.from(setUpSteps().flat())));
}
