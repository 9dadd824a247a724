// cpu.h for Node. The functions are described by `Addon` in addon.ts.
#include <node_api.h>
#include <stdlib.h>

#include "cpu.h"

enum { MAX_ARGUMENTS = 4 };

typedef struct {
  napi_env env;
  Cpu *cpu;
  // The bus's functions, which are valid for the length of a `run`.
  napi_value read, write;
} Handle;

typedef struct {
  napi_env env;
  napi_value values[MAX_ARGUMENTS];
} Arguments;

static Arguments arguments_of(napi_env env, napi_callback_info info) {
  Arguments arguments = {.env = env};
  size_t count = MAX_ARGUMENTS;
  napi_get_cb_info(env, info, &count, arguments.values, NULL, NULL);
  return arguments;
}

static Handle *handle_of(const Arguments *arguments) {
  void *handle = NULL;
  napi_get_value_external(arguments->env, arguments->values[0], &handle);
  return handle;
}

static uc_engine *engine_of(const Arguments *arguments) {
  return cpu_engine(handle_of(arguments)->cpu);
}

static uint32_t number_at(const Arguments *arguments, int index) {
  uint32_t number = 0;
  napi_get_value_uint32(arguments->env, arguments->values[index], &number);
  return number;
}

static void *array_at(const Arguments *arguments, int index, size_t *length) {
  void *data = NULL;
  napi_get_typedarray_info(arguments->env, arguments->values[index], NULL, length, &data, NULL,
                           NULL);
  return data;
}

static napi_value to_number(napi_env env, uint32_t number) {
  napi_value value;
  napi_create_uint32(env, number, &value);
  return value;
}

static napi_value nothing_or_throw(napi_env env, uc_err error) {
  if (error) napi_throw_error(env, NULL, uc_strerror(error));
  return NULL;
}

// What the function throws stays pending, and comes out of `run`.
static uint32_t call(Handle *handle, napi_value function, uint32_t address, unsigned size,
                     uint32_t value) {
  napi_env env = handle->env;
  napi_handle_scope scope;
  napi_open_handle_scope(env, &scope);
  napi_value values[] = {to_number(env, address), to_number(env, size), to_number(env, value)};
  napi_value result;
  uint32_t number = 0;
  if (napi_call_function(env, function, function, 3, values, &result) == napi_ok) {
    napi_get_value_uint32(env, result, &number);
  } else {
    cpu_abort(handle->cpu);
  }
  napi_close_handle_scope(env, scope);
  return number;
}

static uint32_t read_bus(void *owner, uint32_t address, unsigned size) {
  Handle *handle = owner;
  return call(handle, handle->read, address, size, 0);
}

static void write_bus(void *owner, uint32_t address, unsigned size, uint32_t value) {
  Handle *handle = owner;
  call(handle, handle->write, address, size, value);
}

static void finalize(napi_env, void *data, void *) {
  Handle *handle = data;
  cpu_close(handle->cpu);
  free(handle);
}

static napi_value open_cpu(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  Handle *handle = calloc(1, sizeof *handle);
  if (!handle) return nothing_or_throw(env, UC_ERR_NOMEM);
  handle->env = env;
  Bus bus = {handle, read_bus, write_bus};
  uc_err error = cpu_open(&handle->cpu, array_at(&arguments, 0, NULL), bus);
  if (error) {
    free(handle);
    return nothing_or_throw(env, error);
  }
  napi_value external;
  napi_create_external(env, handle, finalize, NULL, &external);
  return external;
}

static napi_value map_memory(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  size_t size;
  void *bytes = array_at(&arguments, 2, &size);
  bool writable = false;
  napi_get_value_bool(env, arguments.values[3], &writable);
  uint32_t access = writable ? UC_PROT_ALL : UC_PROT_READ | UC_PROT_EXEC;
  uint32_t address = number_at(&arguments, 1);
  return nothing_or_throw(env, uc_mem_map_ptr(engine_of(&arguments), address, size, access, bytes));
}

static napi_value map_bus(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  Cpu *cpu = handle_of(&arguments)->cpu;
  return nothing_or_throw(env,
                          cpu_map_bus(cpu, number_at(&arguments, 1), number_at(&arguments, 2)));
}

static napi_value forget_code(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  Cpu *cpu = handle_of(&arguments)->cpu;
  return nothing_or_throw(env,
                          cpu_forget_code(cpu, number_at(&arguments, 1), number_at(&arguments, 2)));
}

static napi_value run(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  Handle *handle = handle_of(&arguments);
  handle->read = arguments.values[1];
  handle->write = arguments.values[2];
  return to_number(env, cpu_run(handle->cpu));
}

static napi_value fault(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  napi_value text;
  napi_create_string_utf8(env, cpu_fault(handle_of(&arguments)->cpu), NAPI_AUTO_LENGTH, &text);
  return text;
}

static napi_value enter_handler(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  Cpu *cpu = handle_of(&arguments)->cpu;
  return nothing_or_throw(env, cpu_enter_handler(cpu, number_at(&arguments, 1)));
}

static int register_at(const Arguments *arguments, int index) {
  enum { SP = 13 };
  uint32_t number = number_at(arguments, index);
  return number == SP ? UC_ARM_REG_SP : UC_ARM_REG_R0 + (int)number;
}

static napi_value get_register(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  uint32_t value = 0;
  uc_reg_read(engine_of(&arguments), register_at(&arguments, 1), &value);
  return to_number(env, value);
}

static napi_value set_register(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  uint32_t value = number_at(&arguments, 2);
  return nothing_or_throw(env,
                          uc_reg_write(engine_of(&arguments), register_at(&arguments, 1), &value));
}

static napi_value save_registers(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  uc_engine *engine = engine_of(&arguments);
  uc_context *context;
  uc_err error = uc_context_alloc(engine, &context);
  if (error) return nothing_or_throw(env, error);
  uc_context_save(engine, context);
  napi_value copy;
  napi_create_buffer_copy(env, uc_context_size(engine), context, NULL, &copy);
  uc_context_free(context);
  return copy;
}

static napi_value restore_registers(napi_env env, napi_callback_info info) {
  Arguments arguments = arguments_of(env, info);
  uc_context *context = array_at(&arguments, 1, NULL);
  return nothing_or_throw(env, uc_context_restore(engine_of(&arguments), context));
}

NAPI_MODULE_INIT() {
  const napi_property_descriptor functions[] = {
      {.utf8name = "open", .method = open_cpu},
      {.utf8name = "mapMemory", .method = map_memory},
      {.utf8name = "mapBus", .method = map_bus},
      {.utf8name = "forgetCode", .method = forget_code},
      {.utf8name = "run", .method = run},
      {.utf8name = "fault", .method = fault},
      {.utf8name = "enterHandler", .method = enter_handler},
      {.utf8name = "getRegister", .method = get_register},
      {.utf8name = "setRegister", .method = set_register},
      {.utf8name = "saveRegisters", .method = save_registers},
      {.utf8name = "restoreRegisters", .method = restore_registers},
  };
  napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
  return exports;
}
