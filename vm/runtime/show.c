#include "runtime/show.h"

#include "base/number_text.h"
#include "runtime/array.h"
#include "runtime/operations.h"
#include "runtime/text.h"
#include "runtime/vm.h"

enum {
  // Set in a container's kind while it is being shown, which is how a cycle is noticed.
  KIND_IS_OPEN = 0x80,
  COST_OF_SHOWING = 8,
  LARGEST_KEPT_SCRATCH = 64 << 10,
};

const char *const mt_type_names[MT_TYPE_STRUCT] = {
    "", "nil", "bool", "number", "string", "array", "map", "function", "task", "signal", "queue"};

mt_type mt_simple_type(Value value) {
  return is_number(value)    ? MT_TYPE_NUMBER
         : is_string(value)  ? MT_TYPE_STRING
         : is_bool(value)    ? MT_TYPE_BOOL
         : is_array(value)   ? MT_TYPE_ARRAY
         : is_map(value)     ? MT_TYPE_MAP
         : is_closure(value) ? MT_TYPE_FUNCTION
         : is_handle(value)  ? MT_TYPE_TASK
         : is_signal(value)  ? MT_TYPE_SIGNAL
         : is_queue(value)   ? MT_TYPE_QUEUE
                             : MT_TYPE_NIL;
}

Text mt_type_name(const mt_vm *vm, Value value) {
  if (is_instance(value)) return string_text(struct_of(vm, value)->name);
  return text_of(mt_type_names[mt_simple_type(value)]);
}

void mt_show_quoted(Buffer *out, Text text) {
  static const char plain[] = "\"\\\n\r\t";
  static const char escaped[] = "\"\\nrt0";
  buffer_add_byte(out, '"');
  for (size_t i = 0; i < text.size; i++) {
    const char *special = strchr(plain, text.bytes[i]); // This finds the NUL too.
    if (special) buffer_add_byte(out, '\\');
    buffer_add_byte(out, (uint8_t)(special ? escaped[special - plain] : text.bytes[i]));
  }
  buffer_add_byte(out, '"');
}

static bool is_container(Value value) {
  return is_array(value) || is_map(value) ||
         (is_instance(value) && as_object(value)->shape != DEAD_SHAPE);
}

static void show_single(mt_vm *vm, Buffer *out, Value value) {
  char digits[NUMBER_TEXT_SIZE];
  if (is_string(value)) {
    buffer_add_text(out, string_text(as_string(value)));
  } else if (is_number(value)) {
    Text text = mt_number_format(as_number(value), digits);
    if (text.size > 12 || memchr(text.bytes, 'e', text.size))
      charge(&vm->budget, COST_OF_SLOW_NUMBER);
    buffer_add_text(out, text);
  } else if (is_closure(value)) {
    mt_buffer_printf(out, "<fn %s>", mt_place_of(as_closure(value)->function->slots).function);
  } else if (is_object(value)) {
    mt_buffer_printf(out, "<%s%s>", is_instance(value) ? "released " : "",
                     mt_type_name(vm, value).bytes);
  } else {
    buffer_add_text(out, text_of(!is_bool(value) ? "nil" : is_truthy(value) ? "true" : "false"));
  }
}

// A container that has been opened and not yet closed.
typedef struct {
  Value container;
  uint32_t next;  // an item, a field, or twice a map's entry, plus one for its item
  uint32_t shown; // how many so far
} OpenContainer;

typedef struct {
  mt_vm *vm;
  Buffer *out;
  LIST(OpenContainer) open;
} Printer;

static void start_item(Printer *p, Value value) {
  if (is_string(value)) {
    mt_show_quoted(p->out, string_text(as_string(value)));
  } else if (!is_container(value)) {
    show_single(p->vm, p->out, value);
  } else if (as_object(value)->kind & KIND_IS_OPEN) {
    buffer_add_text(p->out, text_of("..."));
  } else if (LIST_PUSH(&p->vm->memory, &p->open, ((OpenContainer){value, 0, 0}))) {
    if (!is_host_object(value)) as_object(value)->kind |= KIND_IS_OPEN;
    if (is_instance(value)) buffer_add_text(p->out, mt_type_name(p->vm, value));
    buffer_add_byte(p->out, is_instance(value) ? '(' : '[');
  } else {
    p->out->failed = true;
  }
}

static void close_container(Printer *p) {
  OpenContainer *top = &p->open.items[--p->open.count];
  as_object(top->container)->kind &= (uint8_t)~KIND_IS_OPEN;
  if (is_map(top->container) && top->shown == 0) buffer_add_byte(p->out, ':');
  buffer_add_byte(p->out, is_instance(top->container) ? ')' : ']');
}

// Writes what goes before the container's next item and gives that item, or false at the end.
static bool next_item(Printer *p, OpenContainer *open, Value *item) {
  Value container = open->container;
  const Map *map = is_map(container) ? as_map(container) : nullptr;
  while (map && open->next / 2 < map->used && is_unset(map->entries[open->next / 2].key)) {
    open->next += 2;
  }
  uint32_t at = open->next++;
  const StructType *type =
      is_instance(container) ? &p->vm->names.structs.items[as_object(container)->shape] : nullptr;
  if (map ? at / 2 == map->used : at == (type ? type->field_count : as_object(container)->count))
    return false;
  if (open->shown++ > 0) buffer_add_text(p->out, text_of(map && at % 2 ? ": " : ", "));

  if (map) {
    *item = at % 2 ? map->entries[at / 2].item : map->entries[at / 2].key;
  } else if (type) {
    buffer_add_text(p->out, string_text(p->vm->names.members.items[type->fields[at]]));
    buffer_add_text(p->out, text_of(": "));
    *item = mt_field_at(p->vm, container, at);
  } else {
    *item = as_array(container)->items[at];
  }
  return true;
}

// Shared parts can make the text exponentially larger than the value, so this pays as it goes.
static Value show_container(mt_vm *vm, Buffer *out, Value container) {
  Printer p = {.vm = vm, .out = out};
  bool within_budget = true;
  start_item(&p, container);
  while (p.open.count > 0) {
    uint32_t size = out->size;
    Value item = NIL;
    if (within_budget && !out->failed && next_item(&p, &p.open.items[p.open.count - 1], &item)) {
      start_item(&p, item);
      within_budget = spend(&vm->budget, COST_OF_SHOWING + (out->size - size));
    } else {
      close_container(&p);
    }
  }
  LIST_FREE(&vm->memory, &p.open);
  return within_budget ? NIL : mt_fail_for_budget(vm);
}

Value mt_show(mt_vm *vm, Buffer *out, Value value) {
  if (is_container(value)) return show_container(vm, out, value);
  show_single(vm, out, value);
  return NIL;
}

void mt_show_done(mt_vm *vm) {
  if (vm->scratch.capacity > LARGEST_KEPT_SCRATCH) mt_buffer_free(&vm->scratch);
}

Value mt_show_all(mt_vm *vm, const Value *values, size_t count, Text separator) {
  Buffer *out = &vm->scratch;
  buffer_clear(out);
  Value outcome = NIL;
  for (size_t i = 0; i < count && is_nil(outcome) && !out->failed; i++) {
    if (i > 0) buffer_add_text(out, separator);
    outcome = mt_show(vm, out, values[i]);
  }
  charge(&vm->budget, count * COST_OF_SHOWING + out->size / BYTES_PER_UNIT);
  if (is_nil(outcome) && out->failed) outcome = NO_MEMORY;
  if (!is_nil(outcome)) mt_show_done(vm);
  return outcome;
}

Value mt_show_as_string(mt_vm *vm, const Value *values, size_t count, Text separator) {
  if (count == 1 && is_string(values[0])) return values[0];
  // `s = "${s}..."` builds a string in linear time, as `s += ...` does.
  bool extends = count > 1 && separator.size == 0 && is_string(values[0]) &&
                 string_is_long(as_string(values[0]));
  Value result = mt_show_all(vm, extends ? values + 1 : values, count - extends, separator);
  if (is_interruption(result)) return result;
  result = mt_string_new(vm, mt_buffer_text(&vm->scratch));
  mt_show_done(vm);
  if (is_interruption(result) || !extends) return result;
  return mt_string_add(vm, as_string(values[0]), as_string(result));
}
