// Values in the host's hands. In place of a pointer each has a bit that says whether it is kept,
// a stamp, and an index into the loans or the kept values.
#include "runtime/array.h"
#include "runtime/host_object.h"
#include "runtime/map.h"
#include "runtime/vm.h"

bool mt_host_init(mt_vm *vm) {
  vm->host.kept = mt_array_new(&vm->heap, 0);
  vm->host.objects = mt_array_new(&vm->heap, 0);
  vm->host.tickets = mt_map_new(&vm->heap, 0);
  return vm->host.kept && vm->host.objects && vm->host.tickets;
}

void mt_host_free(mt_vm *vm, Host *host) {
  for (uint32_t i = 0; host->objects && i < array_length(host->objects); i++) {
    mt_object_free_copy(vm, as_host_object(host->objects->items[i]));
  }
  LIST_FREE(&vm->memory, &host->loans);
  LIST_FREE(&vm->memory, &host->kept_stamps);
  LIST_FREE(&vm->memory, &host->buckets);
}

static mt_value refuse_for_memory(mt_vm *vm) {
  mt_fail_for_memory(vm);
  return error_value(MT_ERROR_MEMORY);
}

mt_value mt_host_lend_object(mt_vm *vm, Value value) {
  Host *host = &vm->host;
  if (!is_object(value)) {
    if (is_same(value, NO_MEMORY)) return refuse_for_memory(vm);
    if (is_same(value, FAILED)) return error_value(MT_ERROR_VALUE);
    return mt_check(value) != MT_OK ? value : NIL;
  }
  if (host->loans.count == MOST_LOANS) {
    return REFUSE(vm, MT_ERROR_MEMORY, "too many values are on loan: call mt_end_loans");
  }
  host->loan_stamp = (host->loan_stamp + 1) & STAMP_MASK;
  // A collection could free the value, so this draws on the headroom instead.
  vm->memory.limit += vm->headroom / 2;
  bool has_room = LIST_PUSH(&vm->memory, &host->loans, ((Loan){value, host->loan_stamp}));
  vm->memory.limit -= vm->headroom / 2;
  return has_room ? held_value(0, host->loan_stamp, host->loans.count - 1) : refuse_for_memory(vm);
}

Value mt_host_find_object(mt_vm *vm, mt_value held) {
  const Host *host = &vm->host;
  uint32_t index = held_index(held);
  if (index < host->loans.count &&
      is_same(held, held_value(0, host->loans.items[index].stamp, index))) {
    return host->loans.items[index].value;
  }
  if (is_kept(host, held)) return host->kept->items[index];
  if (mt_check(held) != MT_OK) return held;
  return REFUSE(vm, MT_ERROR_EXPIRED, "%s",
                held.bits & KEPT_BIT ? "the value has been dropped"
                                     : "the value has expired: to hold on to one, use mt_keep");
}

mt_value mt_host_keep(mt_vm *vm, Value value) {
  Host *host = &vm->host;
  if (!is_object(value)) return value;
  uint32_t index = host->first_free_kept;
  if (index == array_length(host->kept)) {
    if (index == MOST_LOANS || !array_reserve(&vm->heap, host->kept, 1) ||
        !LIST_PUSH(&vm->memory, &host->kept_stamps, 0)) {
      return NO_MEMORY;
    }
    array_add(host->kept, real_value(index + 1));
  }
  host->first_free_kept = (uint32_t)as_number(host->kept->items[index]);
  host->kept->items[index] = value;
  return held_value(KEPT_BIT, ++host->kept_stamps.items[index], index);
}

mt_result mt_host_drop(mt_vm *vm, mt_value kept) {
  Host *host = &vm->host;
  Value value = take_back(vm, kept);
  if (!is_object(value)) return mt_check(value);
  if (!is_kept(host, kept))
    return mt_check(REFUSE(vm, MT_ERROR_VALUE, "the value is not from mt_keep"));
  uint32_t index = held_index(kept);
  host->kept_stamps.items[index] = (host->kept_stamps.items[index] + 1) & STAMP_MASK;
  overwrite(&vm->heap, &host->kept->items[index], real_value(host->first_free_kept));
  host->first_free_kept = index;
  return MT_OK;
}
