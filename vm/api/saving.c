// Saving, restoring and reloading.
#include "api/api.h"
#include "runtime/snapshot.h"

mt_result mt_api_check_between_frames(mt_vm *vm, bool needs_program) {
  if (is_busy(vm)) return refuse_in_callback(vm);
  if (vm->frame_is_open)
    return REFUSAL(vm, MT_ERROR_STATE, "a stop has left the frame unfinished: step first");
  return vm->program || !needs_program ? MT_OK
                                       : REFUSAL(vm, MT_ERROR_STATE, "the VM has no program");
}

mt_result mt_save(mt_vm *vm, const mt_save_options *options, mt_bytes *snapshot) {
  mt_save_options chosen = options ? *options : (mt_save_options){};
  *snapshot = (mt_bytes){};
  mt_result result = mt_api_check_between_frames(vm, true);
  if (result != MT_OK) return result;
  // The snapshot is the host's, so the VM's cap does not cover it.
  Memory memory = mt_memory_new(vm->memory.allocator, 0);
  Buffer out = {.memory = &memory};
  mt_snapshot_write(vm, !chosen.without_code,
                    (Text){chosen.extra, chosen.extra ? chosen.extra_size : 0}, &out);
  if (!mt_buffer_hand_over(&out, snapshot))
    result = REFUSAL(vm, MT_ERROR_MEMORY, "out of memory, or the snapshot would pass 2 GiB");
  mt_buffer_free(&out);
  return result;
}

mt_result mt_state_hash(mt_vm *vm, uint64_t *hash) {
  mt_bytes snapshot;
  mt_result result = mt_save(vm, &(mt_save_options){.without_code = true}, &snapshot);
  *hash = result == MT_OK ? word_at((char *)snapshot.data + ENVELOPE_CHECKSUM_AT) : 0;
  mt_bytes_free(&snapshot);
  return result;
}

bool mt_is_snapshot(const void *bytes, size_t size) {
  return mt_envelope_matches(&mt_snapshot_kind, (Text){bytes, size});
}

const void *mt_snapshot_extra(const void *snapshot, size_t size, size_t *extra_size) {
  Text extra;
  Reader in = mt_snapshot_open((Text){snapshot, size}, &extra);
  *extra_size = extra.size;
  return reader_ok(&in) ? extra.bytes : nullptr;
}

mt_result mt_restore(mt_vm *vm, const void *snapshot, size_t size, mt_object_finder find,
                     void *user) {
  mt_result result = snapshot ? mt_api_check_between_frames(vm, false)
                              : REFUSAL(vm, MT_ERROR_VALUE, "the snapshot is NULL");
  if (result != MT_OK) return result;
  FloatMode mode;
  float_mode_enter(&mode);
  Value outcome;
  WITH_MEMORY(vm, outcome, mt_snapshot_restore(vm, (Text){snapshot, size}, find, user));
  result = mt_check(lend(vm, outcome));
  // All that was there is now garbage, and a rollback may do this in every frame.
  if (result == MT_OK) mt_collector_catch_up(vm);
  float_mode_leave(&mode);
  return result;
}

mt_result mt_reload(mt_vm *vm, const void *bytecode, size_t size) {
  mt_result result = bytecode ? mt_api_check_between_frames(vm, true)
                              : REFUSAL(vm, MT_ERROR_VALUE, "the bytecode is NULL");
  if (result != MT_OK) return result;
  FloatMode mode;
  float_mode_enter(&mode);
  Value outcome;
  WITH_MEMORY(vm, outcome, mt_program_replace(vm, (Text){bytecode, size}));
  result = mt_check(lend(vm, outcome));
  mt_collector_catch_up(vm);
  float_mode_leave(&mode);
  return result;
}
