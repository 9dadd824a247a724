import type { RP2040 } from "rp2040js";

const REGION_BITS = 21;
const ROM_SIZE = 16 * 1024;
export const FLASH_SIZE = 1 << REGION_BITS;
const RAM_SIZE = 264 * 1024;
const RAM_OFFSET = 2 << REGION_BITS;
const RAM_ADDRESS = 0x20000000;
/** Sizes of plain memory, by the top four bits of its address. */
const REGION_SIZES = Int32Array.from({ length: 16 }, (_, i) => [ROM_SIZE, FLASH_SIZE, RAM_SIZE][i]);

const SP = 13;
const LR = 14;
const PC = 15;

/** The place in the shared buffer of an aligned address in ROM, flash or RAM; otherwise -1. */
function locate(address: number, misaligned: number): number {
  const region = address >>> 28;
  const offset = address & 0xfffffff;
  return offset < REGION_SIZES[region] && !(address & misaligned)
    ? (region << REGION_BITS) | offset
    : -1;
}

/** `locate` for a run of words in RAM. */
function locateWords(address: number, count: number): number {
  const offset = (address - RAM_ADDRESS) | 0;
  return offset >= 0 && offset + 4 * count <= RAM_SIZE && !(address & 3)
    ? (RAM_OFFSET + offset) >> 2
    : -1;
}

const BIT_COUNTS = Uint8Array.from(
  { length: 512 },
  (_, bits) => bits.toString(2).replaceAll("0", "").length,
);

/**
 * Runs the common instructions several times faster than rp2040js does, with its cycle counts.
 * The function returned runs until `budget` cycles are spent, or up to an instruction that it
 * leaves to rp2040js: a rare one, or one that touches anything but plain, aligned memory.
 */
export function accelerate(mcu: RP2040): (budget: number) => number {
  const buffer = new ArrayBuffer(RAM_OFFSET + RAM_SIZE);
  Object.assign(mcu, {
    bootrom: new Uint32Array(buffer, 0, ROM_SIZE / 4),
    flash: new Uint8Array(buffer, FLASH_SIZE, FLASH_SIZE),
    flash16: new Uint16Array(buffer, FLASH_SIZE, FLASH_SIZE / 2),
    flashView: new DataView(buffer, FLASH_SIZE, FLASH_SIZE),
    sram: new Uint8Array(buffer, RAM_OFFSET, RAM_SIZE),
    sramView: new DataView(buffer, RAM_OFFSET, RAM_SIZE),
  });
  const memory = [new Uint8Array(buffer), new Uint16Array(buffer), new Int32Array(buffer)] as const;
  const registers = new Int32Array(mcu.core.registers.buffer);
  return (budget) => execute(mcu.core, registers, memory[0], memory[1], memory[2], budget);
}

// prettier-ignore
function execute(
  core: RP2040["core"], r: Int32Array,
  bytes: Uint8Array, halves: Uint16Array, words: Int32Array, budget: number,
): number {
  // N is the sign of `n`, Z is `z === 0`, C is `c` (0 or 1) and V is the sign of `v`.
  let n = -core.N | 0, z = +!core.Z, c = +core.C, v = -core.V | 0;
  let pc = r[PC] & ~1, cycles = 0, a = 0, b = 0, at = 0;

  run: while (cycles < budget) {
    if ((at = locate(pc, 0)) < 0) break;
    const op = halves[at >> 1];
    const low = op & 7, middle = (op >> 3) & 7, high = (op >> 8) & 7, imm5 = (op >> 6) & 31;

    switch (op >> 11) {
      case 0: // LSLS immediate
        a = r[middle];
        if (imm5) c = (a >>> (32 - imm5)) & 1;
        r[low] = n = z = a << imm5;
        break;
      case 1: // LSRS immediate
        a = r[middle]; c = (a >>> (imm5 - 1)) & 1;
        r[low] = n = z = imm5 ? (a >>> imm5) | 0 : 0;
        break;
      case 2: // ASRS immediate
        a = r[middle]; c = (a >>> (imm5 - 1)) & 1;
        r[low] = n = z = a >> (imm5 || 31);
        break;
      case 3: // ADDS, SUBS: three operands
        a = r[middle]; b = op & 0x400 ? imm5 & 7 : r[imm5 & 7];
        if (op & 0x200) { n = (a - b) | 0; b = ~b; } else n = (a + b) | 0;
        r[low] = z = n; c = carry(a, b, n); v = overflow(a, b, n);
        break;
      case 4: // MOVS immediate
        r[high] = n = z = op & 255;
        break;
      case 5: case 7: // CMP, SUBS immediate
        a = r[high]; b = ~(op & 255); n = z = (a + b + 1) | 0;
        c = carry(a, b, n); v = overflow(a, b, n);
        if (op & 0x1000) r[high] = n;
        break;
      case 6: // ADDS immediate
        a = r[high]; b = op & 255; r[high] = n = z = (a + b) | 0;
        c = carry(a, b, n); v = overflow(a, b, n);
        break;
      case 8:
        if (op & 0x400) { // ADD, CMP, MOV, BX, BLX: any register
          const target = ((op >> 4) & 8) | low, source = (op >> 3) & 15;
          if (source === PC) break run;
          b = r[source];
          if (high === 7) {
            if (low || b < 0) break run;
            if (op & 0x80) r[LR] = pc + 3;
            pc = (b & ~1) - 2; cycles++;
          } else if (target === PC || target === SP) break run;
          else if (high === 6) r[target] = b;
          else if (high === 4) r[target] += b;
          else { a = r[target]; n = z = (a - b) | 0; c = carry(a, ~b, n); v = overflow(a, ~b, n); }
          break;
        }
        a = r[low]; b = r[middle];
        switch (imm5) {
          case 0: r[low] = n = a & b; break; // ANDS
          case 1: r[low] = n = a ^ b; break; // EORS
          case 2: case 3: case 4: // LSLS, LSRS, ASRS
            if ((b &= 255) === 0 || b > 31) break run;
            c = (a >>> (imm5 === 2 ? 32 - b : b - 1)) & 1;
            r[low] = n = imm5 === 2 ? a << b : imm5 === 3 ? (a >>> b) | 0 : a >> b;
            break;
          case 5: case 6: // ADCS, SBCS
            if (imm5 === 6) b = ~b;
            r[low] = n = (a + b + c) | 0; c = carry(a, b, n); v = overflow(a, b, n);
            break;
          case 8: n = a & b; break; // TST
          case 9: r[low] = n = -b | 0; c = carry(0, ~b, n); v = overflow(0, ~b, n); break; // NEGS
          case 10: n = (a - b) | 0; c = carry(a, ~b, n); v = overflow(a, ~b, n); break; // CMP
          case 12: r[low] = n = a | b; break; // ORRS
          case 13: r[low] = n = Math.imul(a, b); break; // MULS
          case 14: r[low] = n = a & ~b; break; // BICS
          case 15: r[low] = n = ~b; break; // MVNS
          default: break run;
        }
        z = n;
        break;
      case 9: // LDR literal
        if ((at = locate(((pc + 4) & ~3) + ((op & 255) << 2), 0)) < 0) break run;
        r[high] = words[at >> 2]; cycles++;
        break;
      case 10: case 11: // Loads and stores with a register offset
        b = (op >> 9) & 7;
        at = locate((r[middle] + r[imm5 & 7]) | 0, b & 2 && b !== 7 ? 0 : b & 1 ? 1 : 3);
        if (at < (b < 3 ? RAM_OFFSET : 0)) break run;
        switch (b) {
          case 0: words[at >> 2] = r[low]; break;
          case 1: halves[at >> 1] = r[low]; break;
          case 2: bytes[at] = r[low]; break;
          case 3: r[low] = (bytes[at] << 24) >> 24; break;
          case 4: r[low] = words[at >> 2]; break;
          case 5: r[low] = halves[at >> 1]; break;
          case 6: r[low] = bytes[at]; break;
          default: r[low] = (halves[at >> 1] << 16) >> 16;
        }
        cycles++;
        break;
      case 12: // STR
        if ((at = locate((r[middle] + 4 * imm5) | 0, 3)) < RAM_OFFSET) break run;
        words[at >> 2] = r[low]; cycles++;
        break;
      case 13: // LDR
        if ((at = locate((r[middle] + 4 * imm5) | 0, 3)) < 0) break run;
        r[low] = words[at >> 2]; cycles++;
        break;
      case 14: // STRB
        if ((at = locate((r[middle] + imm5) | 0, 0)) < RAM_OFFSET) break run;
        bytes[at] = r[low]; cycles++;
        break;
      case 15: // LDRB
        if ((at = locate((r[middle] + imm5) | 0, 0)) < 0) break run;
        r[low] = bytes[at]; cycles++;
        break;
      case 16: // STRH
        if ((at = locate((r[middle] + 2 * imm5) | 0, 1)) < RAM_OFFSET) break run;
        halves[at >> 1] = r[low]; cycles++;
        break;
      case 17: // LDRH
        if ((at = locate((r[middle] + 2 * imm5) | 0, 1)) < 0) break run;
        r[low] = halves[at >> 1]; cycles++;
        break;
      case 18: case 19: // STR, LDR from SP
        if ((at = locateWords((r[SP] + 4 * (op & 255)) | 0, 1)) < 0) break run;
        if (op & 0x800) r[high] = words[at]; else words[at] = r[high];
        cycles++;
        break;
      case 21: // ADD from SP
        r[high] = r[SP] + 4 * (op & 255);
        break;
      case 22:
        if (high === 0) r[SP] += op & 0x80 ? -4 * (op & 127) : 4 * (op & 127); // SUB, ADD SP
        else if (high === 2) { // SXTH, SXTB, UXTH, UXTB
          b = op & 0x40 ? 24 : 16; a = r[middle] << b;
          r[low] = op & 0x80 ? a >>> b : a >> b;
        } else if (high >> 1 === 2) { // PUSH
          b = BIT_COUNTS[op & 511];
          if ((at = locateWords((r[SP] - 4 * b) | 0, b)) < 0) break run;
          for (a = op & 255; a; a &= a - 1, cycles++) words[at++] = r[lowestBit(a)];
          if (op & 256) words[at] = r[LR];
          r[SP] -= 4 * b;
        } else break run;
        break;
      case 23: // POP
        b = BIT_COUNTS[op & 511];
        if (high >> 1 !== 2 || (at = locateWords(r[SP], b)) < 0) break run;
        if (op & 256 && words[at + b - 1] < 0) break run;
        for (a = op & 255; a; a &= a - 1, cycles++) r[lowestBit(a)] = words[at++];
        if (op & 256) { pc = (words[at] & ~1) - 2; cycles += 2; }
        r[SP] += 4 * b;
        break;
      case 24: case 25: // STMIA, LDMIA
        b = BIT_COUNTS[op & 255];
        if ((at = locateWords(r[high], b)) < 0) break run;
        for (a = op & 255; a; a &= a - 1, at++, cycles++) {
          if (op & 0x800) r[lowestBit(a)] = words[at]; else words[at] = r[lowestBit(a)];
        }
        if (!(op & (1 << high))) r[high] += 4 * b;
        break;
      case 26: case 27: // Conditional branch
        switch ((op >> 9) & 7) {
          case 0: a = z === 0 ? 1 : 0; break;
          case 1: a = c; break;
          case 2: a = n >>> 31; break;
          case 3: a = v >>> 31; break;
          case 4: a = z === 0 ? 0 : c; break;
          case 5: a = ~(n ^ v) >>> 31; break;
          case 6: a = z === 0 ? 0 : ~(n ^ v) >>> 31; break;
          default: break run;
        }
        if (a !== (high & 1)) { pc += ((op << 24) >> 23) + 2; cycles++; }
        break;
      case 28: // B
        pc += ((op << 21) >> 20) + 2; cycles++;
        break;
      case 30: // BL, within 4 MB
        b = halves[(at >> 1) + 1];
        if (b >> 11 !== 31) break run;
        r[LR] = pc + 5; pc += (((op << 21) >> 9) | ((b & 0x7ff) << 1)) + 2; cycles += 2;
        break;
      default:
        break run;
    }
    pc = (pc + 2) | 0; cycles++;
  }

  r[PC] = pc;
  core.N = n < 0; core.Z = z === 0; core.C = c === 1; core.V = v < 0;
  return cycles;
}

function carry(a: number, b: number, sum: number): number {
  return ((a & b) | ((a | b) & ~sum)) >>> 31;
}

function overflow(a: number, b: number, sum: number): number {
  return (a ^ sum) & (b ^ sum);
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}
