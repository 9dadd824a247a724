import type { GyroChip } from "./board.js";

/*
 * Each is set to 1,000 degrees a second, behind a filter of about 20 Hz so that a reading a tick
 * misses nothing. The range comes last. The names are those of the makers' register maps.
 */

const MPU = { CONFIG: 0x1a, GYRO_CONFIG: 0x1b, ZOUT_H: 0x47, PWR_MGMT_1: 0x6b, WHO_AM_I: 0x75 };
const LSM = { WHO_AM_I: 0x0f, CTRL2_G: 0x11, CTRL3_C: 0x12, CTRL4_C: 0x13, CTRL6_C: 0x15 };
const LSM_OUTZ_L_G = 0x26;

export const MPU6050: GyroChip = {
  identityAt: MPU.WHO_AM_I,
  // Its own, and those of the MPU6500 and the ICM20689, which are often sold under its name.
  identities: [0x68, 0x70, 0x98],
  settings: [
    ...[MPU.PWR_MGMT_1, 0x01], // Awake, on the gyro's own clock.
    ...[MPU.CONFIG, 0x04],
    ...[MPU.GYRO_CONFIG, 0x10],
  ],
  rateAt: MPU.ZOUT_H,
  isLowByteFirst: false,
  countsPerThousandDegrees: 32_800,
  mostBias: 20,
};

export const LSM6DSO: GyroChip = {
  identityAt: LSM.WHO_AM_I,
  identities: [0x6c],
  settings: [
    ...[LSM.CTRL3_C, 0x44], // Both bytes come from one sample, and in one read.
    ...[LSM.CTRL4_C, 0x02], // The filter is on,
    ...[LSM.CTRL6_C, 0x06], // at 25 Hz.
    ...[LSM.CTRL2_G, 0x68], // Awake, at 416 Hz.
  ],
  rateAt: LSM_OUTZ_L_G,
  isLowByteFirst: true,
  countsPerThousandDegrees: 28_571,
  // The data sheet gives only a typical figure, of 1.
  mostBias: 5,
};
