// Finds the runs of instructions that fusion_rules.h describes.
#include "runtime/text.h"
#include "runtime/translate.h"
#include "runtime/vm.h"

// ---- Chains

enum { LONGEST_CHAIN = 6 };

// A run that is being matched. It writes only at its end, so each register that it reads must not
// be one that it has skipped writing.
typedef struct {
  const Function *function;
  const Instruction *instructions;
  uint32_t start, next;
  uint32_t written[LONGEST_CHAIN];
  uint32_t written_count;
  const Instruction *field; // the last GET_FIELD
} Run;

typedef struct {
  ChainStep step;
  ChainOperand with;
} Step;

static const Instruction *upcoming(const Run *run) { return &run->instructions[run->next]; }

static bool is_written(const Run *run, uint32_t reg) {
  for (uint32_t i = 0; i < run->written_count; i++) {
    if (run->written[i] == reg) return true;
  }
  return false;
}

static Source last_result(const Run *run) {
  return source_of(SOURCE_REGISTER, run->written[run->written_count - 1]);
}

static void take_instruction(Run *run) {
  run->written[run->written_count++] = upcoming(run)->operands[0];
  run->next++;
}

static bool take_field(Run *run) {
  if (upcoming(run)->op != OP_GET_FIELD || is_written(run, upcoming(run)->operands[1]))
    return false;
  run->field = upcoming(run);
  take_instruction(run);
  return true;
}

static bool take_load(Run *run) {
  if (upcoming(run)->op != OP_MOVE || source_kind(upcoming(run)->operands[1]) == SOURCE_REGISTER)
    return false;
  take_instruction(run);
  return true;
}

// A chain gives up on NaN, so UNLESS_LESS may become AT_LEAST.
static ChainStep step_of(Opcode op, bool number_is_left) {
  switch (op) {
  case OP_ADD: return STEP_ADD;
  case OP_SUBTRACT: return number_is_left ? STEP_SUBTRACT : STEP_SUBTRACT_FROM;
  case OP_MULTIPLY: return STEP_MULTIPLY;
  case OP_DIVIDE: return number_is_left ? STEP_DIVIDE : STEP_DIVIDE_INTO;
  case OP_REMAINDER: return number_is_left ? STEP_REMAINDER : STEP_NONE;
  case OP_IF_LESS: return number_is_left ? STEP_LESS : STEP_MORE;
  case OP_IF_AT_MOST: return number_is_left ? STEP_AT_MOST : STEP_AT_LEAST;
  case OP_UNLESS_LESS: return number_is_left ? STEP_AT_LEAST : STEP_AT_MOST;
  case OP_UNLESS_AT_MOST: return number_is_left ? STEP_MORE : STEP_LESS;
  default: return STEP_NONE;
  }
}

static bool is_test(ChainStep step) { return step >= STEP_LESS; }

static const Source *step_operands(const Instruction *instruction) {
  return instruction->operands + (is_test(step_of(instruction->op, true)) ? 0 : 1);
}

// Takes the next step of the number that is in the register `number`.
static Step take_step(Run *run, Source number) {
  const Step none = {STEP_NONE, WITH_R};
  bool has_field = run->written_count > 0 && take_field(run);
  bool has_load = run->written_count > 0 && !has_field && take_load(run);
  const Source *operands = step_operands(upcoming(run));
  bool is_left = operands[0] == number;
  Source other = operands[is_left];
  Step step = {step_of(upcoming(run)->op, is_left), WITH_M};
  if (step.step == STEP_NONE || operands[!is_left] != number) return none;
  if ((has_field || has_load) && (other != last_result(run) || other == number)) return none;

  if (has_load) {
    step.with = WITH_L;
  } else if (has_field) {
    const Instruction *head = &run->instructions[run->start];
    step.with =
        head->op == OP_GET_FIELD && head->operands[1] == run->field->operands[1] ? WITH_S : WITH_F;
  } else if (source_kind(other) == SOURCE_REGISTER) {
    if (is_written(run, source_index(other))) return none;
    step.with = WITH_R;
  }
  if (is_test(step.step)) {
    run->next++;
  } else {
    take_instruction(run);
  }
  return step;
}

static bool skipped_writes_are_dead(const Run *run, uint32_t position, bool keeps_result) {
  for (uint32_t i = 0; i < run->written_count; i++) {
    bool is_result = keeps_result && run->written[i] == source_index(last_result(run));
    if (!is_result && is_live(run->function->liveness, position, run->written[i])) return false;
  }
  return true;
}

static bool can_end(const Run *run, ChainEnd end) {
  const uint32_t *operands = upcoming(run)->operands;
  switch (end) {
  case TO_REGISTER: return skipped_writes_are_dead(run, run->next, true);
  case TO_GLOBAL:
    return upcoming(run)->op == OP_SET_GLOBAL && operands[1] == source_index(last_result(run)) &&
           skipped_writes_are_dead(run, run->next + 1, false);
  case TO_FIELD:
    return upcoming(run)->op == OP_SET_FIELD && run->field && operands[1] == last_result(run) &&
           operands[0] == run->field->operands[1] && !is_written(run, operands[0]) &&
           operands[2] == run->field->operands[2] && run->field == upcoming(run) - 2 &&
           skipped_writes_are_dead(run, run->next + 1, false);
  default:
    return skipped_writes_are_dead(run, run->next, false) &&
           skipped_writes_are_dead(run, upcoming(run)[-1].operands[2], false);
  }
}

#define CHAIN_KEY(start, step1, with1, step2, with2, end) \
  ((start) << 20 | (step1) << 16 | (with1) << 12 | (step2) << 8 | (with2) << 4 | (end))

// Gives 0 if there is no such rule.
static int chain_routine(ChainStart start, Step first, Step last, ChainEnd end) {
  switch (CHAIN_KEY(start, first.step, first.with, last.step, last.with, end)) {
#define ROUTINE(name) return RUN_##name;
#define X(start, step1, with1, step2, with2, end)                                                 \
  case CHAIN_KEY(FROM_##start, STEP_##step1, WITH_##with1, STEP_##step2, WITH_##with2, TO_##end): \
    CHAIN_ROUTINE(start, step1, with1, step2, with2, end)
    CHAINS(X)
#undef X
#undef ROUTINE
  default: break;
  }
  // The rule for any field will do for one of the same struct.
  if (first.with == WITH_S) return chain_routine(start, (Step){first.step, WITH_F}, last, end);
  return last.with == WITH_S ? chain_routine(start, first, (Step){last.step, WITH_F}, end) : 0;
}

// A routine, and how many slots it does the work of. Routine 0 stands for none.
typedef struct {
  int routine;
  uint32_t length;
} Match;

static Match finish_chain(const Run *run, ChainStart start, Step first, Step last) {
  if (last.step == STEP_NONE) return (Match){};
  int from = is_test(last.step) ? TO_JUMP : TO_FIELD;
  int to = is_test(last.step) ? TO_JUMP : TO_REGISTER;
  for (int end = from; end >= to; end--) {
    int routine =
        can_end(run, (ChainEnd)end) ? chain_routine(start, first, last, (ChainEnd)end) : 0;
    bool stores = end == TO_GLOBAL || end == TO_FIELD;
    if (routine) return (Match){routine, run->next + stores - run->start};
  }
  return (Match){};
}

// Finds the chains of one step and of two that start the run.
static void match_chains(Run run, Match chains[2]) {
  const Instruction *head = upcoming(&run);
  ChainStart start = FROM_REGISTER;
  Source number = head->operands[1];
  if (take_field(&run)) {
    start = FROM_FIELD;
  } else if (take_load(&run)) {
    start = FROM_MEMORY;
  } else if (source_kind(number) != SOURCE_REGISTER) {
    number = head->operands[2];
  }
  Step first = take_step(&run, start == FROM_REGISTER ? number : last_result(&run));
  chains[0] = finish_chain(&run, start, (Step){STEP_NONE, WITH_R}, first);
  if (first.step == STEP_NONE || is_test(first.step)) return;
  Step second = take_step(&run, last_result(&run));
  chains[1] = finish_chain(&run, start, first, second);
}

// Gives the same routine if it has none.
static int copy_of(int routine) {
  switch (routine) {
#define ROUTINE(name) RUN_##name
#define X(...) \
  case CHAIN_ROUTINE(__VA_ARGS__): return COPY_ROUTINE(__VA_ARGS__);
    UPDATES(X)
#undef X
#undef ROUTINE
  default: return routine;
  }
}

// Puts a step's register operands where a chain can find them without knowing which side they are
// on, in parts of the slot that its plain routine does not use.
static void note_chain_operands(Slot *slot, const Instruction *instruction) {
  const Source *operands = step_operands(instruction);
  bool follows_left =
      slot->position > 0 && operands[0] == source_of(SOURCE_REGISTER, instruction[-1].operands[0]);
  uint16_t other = (uint16_t)source_index(operands[follows_left]);
  if (operands == instruction->operands) {
    slot->c = other;
    return;
  }
  slot->d = other;
  if (source_kind(operands[0]) != SOURCE_REGISTER) slot->b = slot->c;
}

// ---- Intrinsics and pairs

// Makes a call of `frame`, `time` or `dt` look like a move from a global.
static void read_clock_in_place(mt_vm *vm, Slot *slot, Instruction *instruction) {
  if (instruction->op != OP_BUILTIN) return;
  switch (slot->b) {
  case BUILTIN_frame: slot->value = &vm->readings.frame; break;
  case BUILTIN_time: slot->value = &vm->readings.time; break;
  case BUILTIN_dt: slot->value = &vm->readings.step; break;
  default: return;
  }
  instruction->op = OP_MOVE;
  instruction->operands[1] = source_of(SOURCE_GLOBAL, 0); // The rules look only at its kind.
  slot->plain = RUN_MOVE_B;
}

static int single_routine(const Slot *slot, const Instruction *instruction) {
  bool is_if = slot->plain == RUN_IF_EQUAL_B;
  if ((is_if || slot->plain == RUN_UNLESS_EQUAL_B) &&
      source_kind(instruction->operands[1]) == SOURCE_CONSTANT) {
    if (is_number(*slot->value)) return is_if ? RUN_IF_NUMBER : RUN_UNLESS_NUMBER;
    if (!is_string(*slot->value)) return is_if ? RUN_IF_SAME : RUN_UNLESS_SAME;
    if (!string_is_long(as_string(*slot->value))) return is_if ? RUN_IF_TEXT : RUN_UNLESS_TEXT;
  }
  switch (slot->plain << 16 | slot->b) {
#define X(name, builtin, plain) \
  case RUN_##plain << 16 | BUILTIN_##builtin: return RUN_##name;
    INTRINSICS(X)
#undef X
  default: return slot->plain;
  }
}

static int pair_routine(int first, int second) {
  enum { RUN_YIELD_TO_TWIN = RUN_YIELD };
  switch (first << 16 | second) {
#define X(first, second) \
  case RUN_##first << 16 | RUN_##second: return RUN_##first##_THEN_##second;
    PAIRS(X)
#undef X
  default: return 0;
  }
}

// Going backward, chooses for each slot whatever leaves the fewest dispatches from there on.
void mt_fuse(mt_vm *vm, Function *function, Code *code) {
  enum { WINDOW = 8 };
  uint32_t dispatches[WINDOW] = {}; // from each of the next few positions, modulo WINDOW
  bool is_copy_next[ROUTINE_COUNT] = {false};
  int following = ROUTINE_COUNT;
  for (uint32_t i = function->length; i-- > 0;) {
    Instruction *instruction = &code->instructions.items[i];
    Slot *slot = &function->slots[i];
    read_clock_in_place(vm, slot, instruction);
    Match best = {mt_needs_probe(vm, slot) ? RUN_PROBE : single_routine(slot, instruction), 1};
    Match longer[3] = {{pair_routine(best.routine, following), 2}};
    following = best.routine;

    ChainStep step = step_of(instruction->op, true);
    if (step != STEP_NONE) note_chain_operands(slot, instruction);
    if (step == STEP_NONE ? instruction->op == OP_GET_FIELD || instruction->op == OP_MOVE
                          : !is_test(step)) {
      match_chains((Run){function, code->instructions.items, i, i, .field = nullptr}, longer + 1);
    }
    for (size_t k = 0; k < COUNT_OF(longer); k++) {
      if (longer[k].routine &&
          dispatches[(i + longer[k].length) % WINDOW] <= dispatches[(i + best.length) % WINDOW]) {
        best = longer[k];
      }
    }
    dispatches[i % WINDOW] = 1 + dispatches[(i + best.length) % WINDOW];
    int routine = is_copy_next[best.routine] ? copy_of(best.routine) : best.routine;
    is_copy_next[best.routine] = !is_copy_next[best.routine];
    slot->routine = routine_address(vm, (unsigned)routine);
  }
}
