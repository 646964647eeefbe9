// A game loop. Ships live in the game's own pool, and a script flies them.
#include <mtvm.h>
#include <stdio.h>

// A real game would keep these two in its archive.
static const char world_module[] = "extern struct Ship { x, speed, hp }\n"
                                   "extern fn launch(speed)\n"
                                   "extern fn animate(ship, name)\n";

static const char level_script[] = "import world\n"
                                   "fn fly(name, ship) {\n"
                                   "  bind(ship)\n"
                                   "  defer { print(name, 'stops at', ship.x, 'hp', ship.hp) }\n"
                                   "  world.animate(ship, 'warp in')\n"
                                   "  while ship.x < 100 { ship.x += ship.speed; yield }\n"
                                   "}\n"
                                   "spawn fly('scout', world.launch(4))\n"
                                   "spawn fly('barge', world.launch(0.5))\n";

enum { POOL_SIZE = 16, ANIMATION_FRAMES = 10 };

typedef struct {
  float x, speed;
  int32_t hp; // 0 while this place in the pool is free
  int frames_to_animate;
  mt_ticket animator; // the task that waits for the animation, or 0
} Ship;

typedef struct {
  Ship ships[POOL_SIZE];
  int frame;
} Game;

static mt_value launch(mt_vm *vm, const mt_value *args, void *user) {
  Game *game = user;
  for (uint64_t id = 0; id < POOL_SIZE; id++) {
    Ship *ship = &game->ships[id];
    if (ship->hp > 0) continue;
    *ship = (Ship){.speed = (float)mt_to_number(args[0]), .hp = 20};
    return mt_object(vm, "world.Ship", id, ship);
  }
  return mt_raise(vm, "all %d ships are in use", POOL_SIZE);
}

// The script's call returns when the animation is over.
static mt_value animate(mt_vm *vm, const mt_value *args, void *user) {
  const Game *game = user;
  Ship *ship = mt_to_object(vm, args[0], NULL);
  if (ship->animator) return mt_raise(vm, "the ship is busy");
  ship->animator = mt_park(vm);
  if (!ship->animator) return mt_raise(vm, "%s", mt_last_error(vm));
  ship->frames_to_animate = ANIMATION_FRAMES;
  printf("%2d: playing %s\n", game->frame, mt_to_string(vm, args[1], NULL));
  return mt_nil();
}

static void define_world(mt_vm *vm, Game *game) {
  static const mt_field fields[] = {MT_FIELD(Ship, x, MT_FLOAT), MT_FIELD(Ship, speed, MT_FLOAT),
                                    MT_READ_ONLY_FIELD(Ship, hp, MT_INT32)};
  // If any of these fails, loading says what is missing.
  mt_define_struct(vm, &(mt_struct){.name = "world.Ship", .fields = fields, .field_count = 3});
  mt_define_function(vm, "world.launch", "number", launch, game);
  mt_define_function(vm, "world.animate", "world.Ship, string", animate, game);
}

static const char *import(void *user, mt_source *source, bool is_module) {
  (void)user;
  if (!is_module || strcmp(source->name, "world") != 0) return "it is not in the archive";
  source->text = world_module;
  source->size = strlen(world_module);
  return NULL;
}

static void print(void *user, const char *text, size_t size) {
  printf("%2d: %.*s", ((const Game *)user)->frame, (int)size, text);
}

static void report(void *user, const mt_error *error) {
  (void)user;
  fprintf(stderr, "%s:%d: %s\n", error->calls[0].file, error->calls[0].line, error->message);
}

// Everything between x = 10 and 50 is on fire.
static void update_ships(mt_vm *vm, Game *game) {
  for (uint64_t id = 0; id < POOL_SIZE; id++) {
    Ship *ship = &game->ships[id];
    if (ship->hp == 0) continue;
    if (ship->animator && --ship->frames_to_animate == 0) {
      mt_wake(vm, ship->animator, mt_nil());
      ship->animator = 0;
    }
    if (ship->x >= 10 && ship->x < 50 && --ship->hp == 0) mt_release(vm, "world.Ship", id);
  }
}

int main(void) {
  Game game = {0};
  mt_config config = mt_default_config();
  config.print = print;
  config.error = report;
  config.user = &game;
  mt_vm *vm = mt_new(&config);
  if (!vm) return 1;
  define_world(vm, &game);

  mt_source level = {"level.mt", level_script, strlen(level_script)};
  mt_result result = mt_load_source(vm, &level, &(mt_compile_options){.import = import});
  for (; result == MT_OK && mt_task_count(vm) > 0; game.frame++) {
    result = mt_step(vm);
    update_ships(vm, &game);
  }
  if (result != MT_OK) fprintf(stderr, "%s\n", mt_last_error(vm));
  mt_free(vm);
  return result != MT_OK;
}
