// A Cortex-M4's instruction set on Unicorn, with a count of cycles. It knows of no peripheral.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <unicorn/unicorn.h>

// The Float64Array that addon.ts indexes by `Shared`.
typedef struct {
  // In cycles. While a block of instructions runs, it is the time at which the block began.
  double now;
  // No block begins at or after this time.
  double deadline;
  // The priority of an interrupt that waits only to be unmasked, or NO_INTERRUPT.
  double pending_priority;
  double pc;
} Shared;

enum { NO_INTERRUPT = 256 };

// Why `cpu_run` came back, in the order of `Stop` in addon.ts.
typedef enum {
  STOP_DEADLINE,
  STOP_INTERRUPT,
  STOP_RETURN,
  STOP_SLEEP,
  STOP_SUPERVISOR_CALL,
  STOP_FAULT,
  STOP_NONE,
} Stop;

// Takes what is not plain memory: the peripherals, and writes to flash.
typedef struct {
  void *owner;
  uint32_t (*read)(void *owner, uint32_t address, unsigned size);
  void (*write)(void *owner, uint32_t address, unsigned size, uint32_t value);
} Bus;

typedef struct Cpu Cpu;

uc_err cpu_open(Cpu **opened, Shared *shared, Bus bus);
void cpu_close(Cpu *cpu);
uc_engine *cpu_engine(Cpu *cpu);

uc_err cpu_map_bus(Cpu *cpu, uint32_t address, uint32_t size);
// Drops what was translated from memory that has been changed from outside.
uc_err cpu_forget_code(Cpu *cpu, uint32_t address, uint32_t size);

Stop cpu_run(Cpu *cpu);
// Ends `cpu_run` with STOP_FAULT, from within a call to the bus.
void cpu_abort(Cpu *cpu);
// What the last STOP_FAULT was.
const char *cpu_fault(const Cpu *cpu);
// Stacks the registers and goes to a handler, whose return is a STOP_RETURN.
uc_err cpu_enter_handler(Cpu *cpu, uint32_t handler);
