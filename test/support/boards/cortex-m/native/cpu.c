#include "cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  RAM_ADDRESS = 0x20000000,
  // Flash is no larger than this, and is mapped at multiples of it.
  FLASH_SPAN = 512 * 1024,
  // Unicorn has no exception return, so handlers return to a page that neither chip uses.
  RETURN_ADDRESS = 0x1FFFF000,
  PAGE_SIZE = 4096,
  MAX_BUS_WINDOWS = 8,
  EXCEPTION_SUPERVISOR_CALL = 2,
  XPSR_IT_STATE = 0x0600FC00,
  XPSR_STACK_WAS_ALIGNED = 1 << 9,
  OPCODE_NOP = 0xBF00,
  OPCODE_FIRST_WIDE = 0xE800,
  OPCODE_BRANCH_TO_SELF = 0xE7FE,
};

static const uint32_t NEVER_REACHED = 0xFFFFFFFE;

typedef struct {
  Cpu *cpu;
  uint32_t address;
} BusWindow;

struct Cpu {
  uc_engine *engine;
  Shared *shared;
  Bus bus;
  Stop stop;
  // What the running block takes, which is added to the time when it ends.
  double cycles_owed;
  char fault[96];
  unsigned window_count;
  BusWindow windows[MAX_BUS_WINDOWS];
  // For the block at each halfword of flash, or 0 if it has not been counted.
  uint16_t half_cycles[FLASH_SPAN / 2];
};

// What the processor stacks for an exception once the floating-point unit is in use.
typedef struct {
  uint32_t scratch[6];
  uint32_t pc;
  uint32_t xpsr;
  uint64_t doubles[8];
  uint32_t fpscr;
  uint32_t reserved;
} Frame;

static const int SCRATCH_REGISTERS[] = {UC_ARM_REG_R0, UC_ARM_REG_R1,  UC_ARM_REG_R2,
                                        UC_ARM_REG_R3, UC_ARM_REG_R12, UC_ARM_REG_LR};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static uint32_t get(Cpu *cpu, int name) {
  uint32_t value = 0;
  uc_reg_read(cpu->engine, name, &value);
  return value;
}

static void set(Cpu *cpu, int name, uint32_t value) { uc_reg_write(cpu->engine, name, &value); }

static void stop(Cpu *cpu, Stop reason) {
  cpu->stop = reason;
  uc_emu_stop(cpu->engine);
}

// An instruction takes a cycle and a half. A NOP takes one, which delay loops rely on.
static uint16_t count_half_cycles(Cpu *cpu, uint32_t address, uint32_t size) {
  uint16_t code[PAGE_SIZE / 2];
  if (size > sizeof code) size = sizeof code;
  uc_mem_read(cpu->engine, address, code, size);
  uint16_t total = 0;
  for (uint32_t i = 0; i < size / 2; i += code[i] >= OPCODE_FIRST_WIDE ? 2 : 1) {
    total += code[i] == OPCODE_NOP ? 2 : 3;
  }
  return total;
}

static uint16_t half_cycles_of(Cpu *cpu, uint32_t address, uint32_t size) {
  if (address >= RAM_ADDRESS) return count_half_cycles(cpu, address, size);
  uint16_t *counted = &cpu->half_cycles[address % FLASH_SPAN / 2];
  if (!*counted) *counted = count_half_cycles(cpu, address, size);
  return *counted;
}

static bool is_unmasked(Cpu *cpu, double priority) {
  if (get(cpu, UC_ARM_REG_PRIMASK)) return false;
  uint32_t limit = get(cpu, UC_ARM_REG_BASEPRI);
  return !limit || priority < limit;
}

static Stop reason_to_stop(Cpu *cpu, uint32_t address) {
  const Shared *shared = cpu->shared;
  if (address == RETURN_ADDRESS) return STOP_RETURN;
  bool late = shared->now >= shared->deadline;
  bool interrupted =
      shared->pending_priority < NO_INTERRUPT && is_unmasked(cpu, shared->pending_priority);
  // Unicorn cannot stop inside an IT block.
  if ((!late && !interrupted) || get(cpu, UC_ARM_REG_XPSR) & XPSR_IT_STATE) return STOP_NONE;
  return late ? STOP_DEADLINE : STOP_INTERRUPT;
}

static void on_block(uc_engine *, uint64_t address, uint32_t size, void *data) {
  Cpu *cpu = data;
  if (cpu->stop != STOP_NONE) return;
  cpu->shared->now += cpu->cycles_owed;
  cpu->shared->pc = (uint32_t)address;
  Stop reason = reason_to_stop(cpu, address);
  cpu->cycles_owed = reason == STOP_NONE ? half_cycles_of(cpu, address, size) * 0.5 : 0;
  if (reason != STOP_NONE) stop(cpu, reason);
}

static void on_exception(uc_engine *, uint32_t number, void *data) {
  Cpu *cpu = data;
  cpu->shared->pc = get(cpu, UC_ARM_REG_PC);
  if (number == EXCEPTION_SUPERVISOR_CALL) {
    stop(cpu, STOP_SUPERVISOR_CALL);
  } else {
    snprintf(cpu->fault, sizeof cpu->fault, "exception %u of Unicorn's", number);
    stop(cpu, STOP_FAULT);
  }
}

static bool on_unmapped(uc_engine *, uc_mem_type, uint64_t address, int, int64_t, void *data) {
  Cpu *cpu = data;
  snprintf(cpu->fault, sizeof cpu->fault, "nothing is mapped at 0x%x", (uint32_t)address);
  cpu->stop = STOP_FAULT;
  return false;
}

// The bus hears of the write first. Unicorn then makes it, as if to RAM.
static bool on_protected_write(uc_engine *, uc_mem_type, uint64_t address, int size, int64_t value,
                               void *data) {
  Cpu *cpu = data;
  cpu->bus.write(cpu->bus.owner, address, size, value);
  return true;
}

static uint64_t on_bus_read(uc_engine *, uint64_t offset, unsigned size, void *data) {
  BusWindow *window = data;
  Bus *bus = &window->cpu->bus;
  return bus->read(bus->owner, window->address + offset, size);
}

static void on_bus_write(uc_engine *, uint64_t offset, unsigned size, uint64_t value, void *data) {
  BusWindow *window = data;
  Bus *bus = &window->cpu->bus;
  bus->write(bus->owner, window->address + offset, size, value);
}

static uc_err hook(Cpu *cpu, int type, void *callback) {
  uc_hook handle;
  // A range that ends before it begins is all of memory.
  return uc_hook_add(cpu->engine, &handle, type, callback, cpu, 1, 0);
}

static uc_err prepare(Cpu *cpu) {
  uc_engine *engine = cpu->engine;
  uint16_t landing = OPCODE_BRANCH_TO_SELF;
  uc_err error = uc_ctl_set_cpu_model(engine, UC_CPU_ARM_CORTEX_M4);
  if (!error) error = uc_mem_map(engine, RETURN_ADDRESS, PAGE_SIZE, UC_PROT_READ | UC_PROT_EXEC);
  if (!error) error = uc_mem_write(engine, RETURN_ADDRESS, &landing, sizeof landing);
  if (!error) error = hook(cpu, UC_HOOK_BLOCK, on_block);
  if (!error) error = hook(cpu, UC_HOOK_INTR, on_exception);
  if (!error) error = hook(cpu, UC_HOOK_MEM_UNMAPPED, on_unmapped);
  if (!error) error = hook(cpu, UC_HOOK_MEM_WRITE_PROT, on_protected_write);
  return error;
}

uc_err cpu_open(Cpu **opened, Shared *shared, Bus bus) {
  Cpu *cpu = calloc(1, sizeof *cpu);
  if (!cpu) return UC_ERR_NOMEM;
  cpu->shared = shared;
  cpu->bus = bus;
  uc_err error = uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &cpu->engine);
  if (!error) error = prepare(cpu);
  if (error) {
    cpu_close(cpu);
  } else {
    *opened = cpu;
  }
  return error;
}

void cpu_close(Cpu *cpu) {
  if (cpu->engine) uc_close(cpu->engine);
  free(cpu);
}

uc_engine *cpu_engine(Cpu *cpu) { return cpu->engine; }

const char *cpu_fault(const Cpu *cpu) { return cpu->fault; }

void cpu_abort(Cpu *cpu) { stop(cpu, STOP_FAULT); }

uc_err cpu_map_bus(Cpu *cpu, uint32_t address, uint32_t size) {
  if (cpu->window_count == MAX_BUS_WINDOWS) return UC_ERR_NOMEM;
  BusWindow *window = &cpu->windows[cpu->window_count++];
  *window = (BusWindow){cpu, address};
  return uc_mmio_map(cpu->engine, address, size, on_bus_read, window, on_bus_write, window);
}

uc_err cpu_forget_code(Cpu *cpu, uint32_t address, uint32_t size) {
  if (address < RAM_ADDRESS) {
    uint32_t offset = address % FLASH_SPAN;
    if (size > FLASH_SPAN - offset) return UC_ERR_ARG;
    memset(&cpu->half_cycles[offset / 2], 0, size);
  }
  return uc_ctl_remove_cache(cpu->engine, (uint64_t)address, (uint64_t)address + size);
}

uc_err cpu_enter_handler(Cpu *cpu, uint32_t handler) {
  uint32_t sp = get(cpu, UC_ARM_REG_SP);
  Frame frame = {
      .pc = cpu->shared->pc,
      .xpsr = get(cpu, UC_ARM_REG_XPSR) | (sp % 8 ? XPSR_STACK_WAS_ALIGNED : 0),
      .fpscr = get(cpu, UC_ARM_REG_FPSCR),
  };
  for (size_t i = 0; i < COUNT(frame.scratch); i++) {
    frame.scratch[i] = get(cpu, SCRATCH_REGISTERS[i]);
  }
  for (size_t i = 0; i < COUNT(frame.doubles); i++) {
    uc_reg_read(cpu->engine, UC_ARM_REG_D0 + i, &frame.doubles[i]);
  }
  sp -= sp % 8 + sizeof frame;
  set(cpu, UC_ARM_REG_SP, sp);
  set(cpu, UC_ARM_REG_LR, RETURN_ADDRESS | 1);
  cpu->shared->pc = handler & ~1u;
  return uc_mem_write(cpu->engine, sp, &frame, sizeof frame);
}

static uc_err leave_handler(Cpu *cpu) {
  uint32_t sp = get(cpu, UC_ARM_REG_SP);
  Frame frame;
  uc_err error = uc_mem_read(cpu->engine, sp, &frame, sizeof frame);
  if (error) return error;
  for (size_t i = 0; i < COUNT(frame.scratch); i++) {
    set(cpu, SCRATCH_REGISTERS[i], frame.scratch[i]);
  }
  for (size_t i = 0; i < COUNT(frame.doubles); i++) {
    uc_reg_write(cpu->engine, UC_ARM_REG_D0 + i, &frame.doubles[i]);
  }
  set(cpu, UC_ARM_REG_FPSCR, frame.fpscr);
  set(cpu, UC_ARM_REG_XPSR_NZCVQG, frame.xpsr);
  set(cpu, UC_ARM_REG_SP, sp + sizeof frame + (frame.xpsr & XPSR_STACK_WAS_ALIGNED ? 4 : 0));
  cpu->shared->pc = frame.pc;
  return UC_ERR_OK;
}

Stop cpu_run(Cpu *cpu) {
  cpu->stop = STOP_NONE;
  uc_err error = uc_emu_start(cpu->engine, (uint32_t)cpu->shared->pc | 1, NEVER_REACHED, 0, 0);
  cpu->shared->now += cpu->cycles_owed;
  cpu->cycles_owed = 0;
  if (!error && cpu->stop == STOP_RETURN) error = leave_handler(cpu);
  if (error && cpu->stop != STOP_FAULT) {
    snprintf(cpu->fault, sizeof cpu->fault, "%s", uc_strerror(error));
    return STOP_FAULT;
  }
  if (cpu->stop != STOP_NONE) return cpu->stop;
  // Only WFI ends a run unasked.
  cpu->shared->pc = get(cpu, UC_ARM_REG_PC);
  return STOP_SLEEP;
}
