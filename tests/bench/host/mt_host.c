// A game's use of mtvm.h. lua_host.c does the same work and prints the same checksum.
#include "tests/bench/host/game.h"
#include "tests/bench/script_file.h"

static mt_value native_blend(mt_vm *, const mt_value *args, void *) {
  return mt_number(blend(mt_to_number(args[0]), mt_to_number(args[1])));
}

#define BULLET_FIELDS(Struct, type)                                                  \
  {MT_FIELD(Struct, x, type), MT_FIELD(Struct, y, type), MT_FIELD(Struct, vx, type), \
   MT_FIELD(Struct, vy, type)}

static void define_bullet(mt_vm *vm, Workload workload) {
  static const mt_field doubles[] = BULLET_FIELDS(Bullet, MT_DOUBLE);
  static const mt_field floats[] = BULLET_FIELDS(FloatBullet, MT_FLOAT);
  mt_struct bullet = {
      .name = "Bullet", .fields = workload == FLOAT_FIELDS ? floats : doubles, .field_count = 4};
  require(vm, mt_define_struct(vm, &bullet));
}

static double number_from(mt_vm *vm, mt_value value) {
  require(vm, mt_check(value));
  return mt_to_number(value);
}

static double call_natives(mt_vm *vm, int count) {
  mt_value argument = mt_number(count);
  return number_from(vm, mt_call(vm, mt_get_global(vm, "call_natives"), &argument, 1));
}

static double call_script(mt_vm *vm, int count) {
  mt_value on_hit = mt_keep(vm, mt_get_global(vm, "on_hit"));
  double level = 0;
  for (int i = 0; i < count; i++) {
    mt_value args[] = {mt_number(level), mt_number(i)};
    level = number_from(vm, mt_call(vm, on_hit, args, 2));
  }
  return level;
}

static mt_value make_bullet(mt_vm *vm, Game *game, Workload workload, int i) {
  if (workload == FLOAT_FIELDS) return mt_object(vm, "Bullet", i, &game->floats[i]);
  Bullet *b = &game->doubles[i];
  if (workload == DOUBLE_FIELDS) return mt_object(vm, "Bullet", i, b);
  mt_value fields[] = {mt_number(b->x), mt_number(b->y), mt_number(b->vx), mt_number(b->vy)};
  return mt_keep(vm, mt_call(vm, mt_get_global(vm, "ScriptBullet"), fields, 4));
}

static double move_bullets(mt_vm *vm, Workload workload, int frames) {
  static Game game;
  static mt_value bullets[BULLET_COUNT];
  start_game(&game);
  mt_value fly = mt_get_global(vm, "fly");
  for (int i = 0; i < BULLET_COUNT; i++) {
    bullets[i] = make_bullet(vm, &game, workload, i);
    mt_value args[] = {bullets[i], mt_number(frames)};
    require(vm, mt_check(mt_spawn(vm, fly, args, 2, mt_nil())));
  }
  while (mt_task_count(vm) > 0) require(vm, mt_step(vm));
  for (int i = 0; workload == SCRIPT_FIELDS && i < BULLET_COUNT; i++) {
    game.doubles[i].x = number_from(vm, mt_get_field(vm, bullets[i], "x"));
    game.doubles[i].y = number_from(vm, mt_get_field(vm, bullets[i], "y"));
  }
  return sum_positions(&game, workload);
}

int main(int argc, char **argv) {
  Job job = read_job(argc, argv);
  mt_vm *vm = new_vm(nullptr, 0);
  require(vm, mt_define_function(vm, "blend", "number, number", native_blend, nullptr));
  define_bullet(vm, job.workload);
  load_bytecode(vm, job.script);
  require(vm, mt_step(vm));
  switch (job.workload) {
  case NATIVE_CALLS: printf("%.4f\n", call_natives(vm, job.size)); break;
  case SCRIPT_CALLS: printf("%.4f\n", call_script(vm, job.size)); break;
  default: printf("%.4f\n", move_bullets(vm, job.workload, job.size));
  }
  mt_free(vm);
  return 0;
}
