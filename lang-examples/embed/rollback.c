// Rollback netcode in miniature. Two peers run one game, and each hears the other's input some
// frames late. A peer guesses what it has not heard; when a guess proves wrong, it goes back to
// that frame and plays on again. In the end both agree with a peer that never had to guess.
#include <mtvm.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 240, HISTORY = 8 }; // No input may be later than the history is long.

static const char script[] = "extern struct Ship { x, hp }\n"
                             "extern fn ship(player)\n"
                             "extern fn steering(player)\n"
                             "fn shot(x, target) {\n"
                             "  sleep random(0.1, 0.4)\n"
                             "  if abs(target.x - x) < 8 { target.hp -= 1 }\n"
                             "}\n"
                             "for player in 0..2 {\n"
                             "  let me = ship(player)\n"
                             "  spawn { loop { me.x += steering(player); yield } }\n"
                             "  spawn { loop { spawn shot(me.x, ship(1 - player)); sleep 0.1 } }\n"
                             "}\n";

typedef struct {
  double x, hp;
} Ship;

// The host's part of the game. It goes into each snapshot as extra bytes, and so into its checksum.
typedef struct {
  Ship ships[2];
} World;

typedef struct {
  int player, delay;
  mt_vm *vm;
  World world;
  int frame;                 // the next to run
  int heard;                 // how many frames of the other's input have arrived
  int inputs[FRAMES][2];     // what each frame was run with
  mt_bytes history[HISTORY]; // the state before each of the last frames
  int rollbacks;
} Peer;

static void require(Peer *peer, mt_result result) {
  if (result == MT_OK) return;
  fprintf(stderr, "%s\n", mt_last_error(peer->vm));
  exit(EXIT_FAILURE);
}

// What the player really presses: left, nothing or right.
static int joystick(int player, int frame) { return frame / (11 + 6 * player) % 3 - 1; }

static mt_value ship(mt_vm *vm, const mt_value *args, void *user) {
  int player = mt_to_number(args[0]) != 0;
  return mt_object(vm, "Ship", (uint64_t)player, &((Peer *)user)->world.ships[player]);
}

static mt_value steering(mt_vm *vm, const mt_value *args, void *user) {
  (void)vm;
  const Peer *peer = user;
  return mt_number(peer->inputs[peer->frame][mt_to_number(args[0]) != 0]);
}

static void start(Peer *peer) {
  static const mt_field fields[] = {MT_FIELD(Ship, x, MT_DOUBLE), MT_FIELD(Ship, hp, MT_DOUBLE)};
  peer->world.ships[0].hp = peer->world.ships[1].hp = 100;
  peer->vm = mt_new(NULL);
  if (!peer->vm) exit(EXIT_FAILURE);
  require(peer, mt_define_struct(peer->vm, &(mt_struct){"Ship", fields, 2, NULL, NULL}));
  require(peer, mt_define_function(peer->vm, "ship", "int", ship, peer));
  require(peer, mt_define_function(peer->vm, "steering", "int", steering, peer));
  require(peer, mt_load_source(peer->vm, &(mt_source){"duel.mt", script, strlen(script)}, NULL));
}

// Saves the state, and runs one frame. The guess is that the other player keeps doing the same.
static void advance(Peer *peer) {
  mt_bytes *saved = &peer->history[peer->frame % HISTORY];
  mt_save_options options = {
      .without_code = true, .extra = &peer->world, .extra_size = sizeof(World)};
  mt_bytes_free(saved);
  require(peer, mt_save(peer->vm, &options, saved));

  int *input = peer->inputs[peer->frame], other = 1 - peer->player;
  input[peer->player] = joystick(peer->player, peer->frame);
  if (peer->frame >= peer->heard) {
    input[other] = peer->frame > 0 ? peer->inputs[peer->frame - 1][other] : 0;
  }
  require(peer, mt_step(peer->vm));
  peer->frame++;
}

static void *find_ship(void *user, const char *struct_name, uint64_t id) {
  (void)struct_name;
  return id < 2 ? &((Peer *)user)->world.ships[id] : NULL;
}

static void go_back(Peer *peer, int frame) {
  const mt_bytes *saved = &peer->history[frame % HISTORY];
  size_t size;
  require(peer, mt_restore(peer->vm, saved->data, saved->size, find_ship, peer));
  memcpy(&peer->world, mt_snapshot_extra(saved->data, saved->size, &size), sizeof(World));
  peer->frame = frame;
  peer->rollbacks++;
}

// The other player's next input has come over the network.
static void hear(Peer *peer) {
  int frame = peer->heard++, present = peer->frame, other = 1 - peer->player;
  int input = joystick(other, frame);
  if (frame < present && input != peer->inputs[frame][other]) go_back(peer, frame);
  peer->inputs[frame][other] = input;
  while (peer->frame < present) advance(peer);
}

// Gives the hash of the VM's last state. The ships are not in it, so they are printed.
static uint64_t finish(Peer *peer) {
  const Ship *ships = peer->world.ships;
  printf("delay %d: %2d rollbacks, ships at %g and %g with %g and %g hp\n", peer->delay,
         peer->rollbacks, ships[0].x, ships[1].x, ships[0].hp, ships[1].hp);
  uint64_t hash;
  require(peer, mt_state_hash(peer->vm, &hash));
  for (int i = 0; i < HISTORY; i++) mt_bytes_free(&peer->history[i]);
  mt_free(peer->vm);
  return hash;
}

int main(void) {
  static Peer peers[3] = {{.player = 0, .delay = 3}, {.player = 1, .delay = 7}, {.delay = 0}};
  for (int i = 0; i < 3; i++) start(&peers[i]);
  for (int now = 0; now < FRAMES + HISTORY; now++) {
    for (Peer *peer = peers; peer < peers + 3; peer++) {
      if (now >= peer->delay && peer->heard < FRAMES) hear(peer);
      if (now < FRAMES) advance(peer);
    }
  }
  uint64_t hashes[3];
  for (int i = 0; i < 3; i++) hashes[i] = finish(&peers[i]);
  bool agree = hashes[0] == hashes[1] && hashes[1] == hashes[2];
  puts(agree ? "the hashes agree" : "desync!");
  return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
