// Calls, closures and spawns.
#include "compiler/generator.h"

// Gives how many there are.
static uint32_t push_call_arguments(Generator *g, const Node *call) {
  uint32_t first = g->top;
  for (Node *argument = call->right; argument; argument = argument->next) {
    mt_generate_push(g, argument);
  }
  return g->top - first;
}

// With the callee in `base`, and a method's receiver after it, this completes the row that a call
// of a value reads. It gives the call's COUNT.
static uint32_t complete_call_row(Generator *g, const Node *call, uint32_t base) {
  bool has_receiver = call->left->kind == NODE_METHOD;
  g->top = base;
  generator_reserve(g, 1 + has_receiver);
  return has_receiver + push_call_arguments(g, call);
}

static Opcode value_call_opcode(const Node *call) {
  return call->left->kind == NODE_METHOD ? OP_CALL_METHOD : OP_CALL;
}

void mt_generate_call(Generator *g, Node *call, Source callee, uint32_t base,
                      uint32_t destination) {
  mt_emit_move(g, call->at, base, callee);
  uint32_t count = complete_call_row(g, call, base);
  EMIT(g, call->at, value_call_opcode(call), base, count);
  mt_emit_move(g, call->at, destination, register_source(base));
}

void mt_generate_direct_call(Generator *g, uint32_t at, const Symbol *symbol, uint32_t first,
                             uint32_t count, uint32_t destination) {
  if (symbol->kind != SYMBOL_BUILTIN) {
    Opcode op = symbol->kind == SYMBOL_STRUCT ? OP_NEW : OP_CALL_EXTERN;
    EMIT(g, at, op, destination, symbol->row, first, count);
  } else if (count == 2) {
    EMIT(g, at, OP_BUILTIN2, destination, mt_emit_string(g, symbol->name), register_source(first),
         register_source(first + 1));
  } else {
    EMIT(g, at, OP_BUILTIN, destination, mt_emit_string(g, symbol->name), first, count);
  }
}

static void generate_global_call(Generator *g, Node *call, uint32_t destination) {
  // The topmost variable can be the frame, unless a `defer` block might find it lost.
  bool is_in_place = destination + 1 == g->top && !g->handler;
  uint32_t frame = is_in_place ? destination : generator_reserve(g, 1);
  uint32_t count = push_call_arguments(g, call);
  EMIT(g, call->at, OP_CALL_GLOBAL, frame, count, mt_generator_global(g, call->left->symbol));
  mt_emit_move(g, call->at, destination, register_source(frame));
}

void mt_generate_named_call(Generator *g, Node *call, uint32_t destination) {
  Symbol *symbol = call->left->symbol;
  Node *arguments = call->right;
  uint32_t count = node_list_length(arguments);
  if (!symbol_takes_directly(symbol, count)) {
    generate_global_call(g, call, destination);
  } else if (symbol->kind == SYMBOL_BUILTIN && count == 2) {
    Source pair[2] = {mt_generate_source(g, arguments)};
    mt_generate_pair(g, call->at, pair, arguments->next);
    EMIT(g, call->at, OP_BUILTIN2, destination, mt_emit_string(g, symbol->name), pair[0], pair[1]);
  } else {
    uint32_t first = mt_generate_window(g, arguments, count);
    mt_generate_direct_call(g, call->at, symbol, first, count, destination);
  }
}

// Puts in a row the values and cells that a function captures, and gives the first register.
static uint32_t generate_capture_window(Generator *g, const FunctionTree *function) {
  const Symbol *capture = function->captures;
  if (!capture) return 0;
  uint32_t first = mt_generator_home(capture->link);
  while (capture && mt_generator_home(capture->link) == first + capture->slot) {
    capture = capture->next_capture;
  }
  if (!capture && first != NO_REGISTER) return first;

  first = g->top;
  for (capture = function->captures; capture; capture = capture->next_capture) {
    uint32_t home = mt_generate_home(g, function->span.at, capture->link);
    mt_emit_move(g, function->span.at, first + capture->slot, register_source(home));
    g->top = first + capture->slot + 1;
  }
  return first;
}

void mt_generate_closure(Generator *g, FunctionTree *function, uint32_t destination) {
  uint32_t top = g->top;
  uint32_t first = generate_capture_window(g, function);
  EMIT(g, function->span.at, OP_CLOSURE, destination, mt_generator_add_function(g, function), first,
       function->capture_count);
  g->top = top;
}

void mt_generate_spawn(Generator *g, Node *spawn, uint32_t destination) {
  Node *work = spawn->left;
  Opcode call = OP_CALL_FUNCTION;
  uint32_t callee = 0;
  uint32_t first = 0;
  uint32_t count = 0;
  if (work->kind == NODE_FUNCTION) {
    callee = mt_generator_add_function(g, work->function);
    count = work->function->capture_count;
    first = generate_capture_window(g, work->function);
  } else if (work->kind == NODE_NAMED_CALL) {
    call = OP_CALL_GLOBAL;
    callee = mt_generator_global(g, work->left->symbol);
    count = node_list_length(work->right);
    first = mt_generate_window(g, work->right, count);
  } else {
    call = value_call_opcode(work);
    first = mt_generate_push(g, work->left);
    count = complete_call_row(g, work, first);
  }
  uint32_t parent = spawn->right ? mt_generate_register(g, spawn->right) : 0;
  g->register_count = LARGER(g->register_count, count + 1);
  EMIT(g, spawn->at, spawn->right ? OP_SPAWN_IN : OP_SPAWN, destination, first,
       count + (work->kind == NODE_CALL), parent);

  Label handler = g->handler;
  g->handler = 0;
  EMIT(g, spawn->at, call, 0, count, callee);
  EMIT(g, spawn->at, OP_FINISH, 0);
  g->handler = handler;
}
