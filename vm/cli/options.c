#include "cli/options.h"

#include "cli/common/files.h"
#include "cli/common/tool.h"
#include "cli/stage/pictures.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: mtvm [OPTION...] FILE [ARG...]\n"
    "   or: mtvm [OPTION...] --repl [FILE [ARG...]]\n"
    "Runs an MT program until no task is alive. FILE is source, bytecode, a snapshot\n"
    "to go on from, or - for standard input. Everything after it goes to the script,\n"
    "as args().\n"
    "\n"
    "  --fast         do not wait between frames; the results are the same\n"
    "  --frames N     stop after N frames\n"
    "  --save FILE    at the end, write a snapshot of the running program\n"
    "  --patch FILE   go on from a snapshot under this new version of its script\n"
    "  --watch        reload whenever the script or one of its imports is saved\n"
    "  --repl         give a prompt, inside FILE if there is one; on a terminal,\n"
    "                 this is what mtvm does with no FILE\n"
    "  --fps N        frames a second, from 1 to 10000 (60)\n"
    "  --seed N       seed of random() (0)\n"
    "  --budget N     work allowed in one frame; 0 for no limit (500000000)\n"
    "  --memory SIZE  memory allowed, such as 64M or 2G; 0 for no limit (1G)\n"
    "  --stats        at the end, print counts of frames, tasks, work and memory\n"
    "  --tasks        at the end, print the tree of live tasks\n"
    "  --trace FILE   write frames and turns as JSON that Perfetto opens\n"
    "  --profile      at the end, print the hottest functions and slowest frames;\n"
    "                 with =FILE, also write folded stacks for a flame graph\n"
    "  -h, --help     print this help\n"
    "  --version      print the version\n"
    "\n"
    "A script that imports the stage opens a window, unless --fast is given. There,\n"
    "P pauses, N steps one frame, R restarts and Q quits.\n"
    "  --png FILE     write a picture of the last frame, with no window\n"
    "  --gif FILE     write an animation, with no window\n"
    "  --from N       start the animation at frame N (0)\n"
    "  --width N      pixels across the pictures (640) or the window\n"
    "  --record FILE  write the keys of every frame\n"
    "  --replay FILE  take the keys, seed and frame rate from a recording\n"
    "\n"
    "For testing MT itself; neither changes a result:\n"
    "  --unfused      run every instruction alone\n"
    "  --stress-gc    collect garbage at every chance\n"
    "\n"
    "Exit status: 0; 1 for a compile error, a failed task, a deadlock or a bad file;\n"
    "2 for bad usage.\n";

enum {
  FAST = 256,
  FRAMES,
  SAVE,
  PATCH,
  WATCH,
  REPL,
  FPS,
  SEED,
  BUDGET,
  MEMORY,
  STATS,
  TASKS,
  TRACE,
  PROFILE,
  PNG,
  GIF,
  FROM,
  WIDTH,
  RECORD,
  REPLAY,
  UNFUSED,
  STRESS_GC,
  HELP,
  VERSION
};

static const struct option long_options[] = {
    {"fast", no_argument, nullptr, FAST},
    {"frames", required_argument, nullptr, FRAMES},
    {"save", required_argument, nullptr, SAVE},
    {"patch", required_argument, nullptr, PATCH},
    {"watch", no_argument, nullptr, WATCH},
    {"repl", no_argument, nullptr, REPL},
    {"fps", required_argument, nullptr, FPS},
    {"seed", required_argument, nullptr, SEED},
    {"budget", required_argument, nullptr, BUDGET},
    {"memory", required_argument, nullptr, MEMORY},
    {"stats", no_argument, nullptr, STATS},
    {"tasks", no_argument, nullptr, TASKS},
    {"trace", required_argument, nullptr, TRACE},
    {"profile", optional_argument, nullptr, PROFILE},
    {"png", required_argument, nullptr, PNG},
    {"gif", required_argument, nullptr, GIF},
    {"from", required_argument, nullptr, FROM},
    {"width", required_argument, nullptr, WIDTH},
    {"record", required_argument, nullptr, RECORD},
    {"replay", required_argument, nullptr, REPLAY},
    {"unfused", no_argument, nullptr, UNFUSED},
    {"stress-gc", no_argument, nullptr, STRESS_GC},
    {"help", no_argument, nullptr, HELP},
    {"version", no_argument, nullptr, VERSION},
    {},
};

static uint64_t read_count(const char *option, const char *text) {
  char *end;
  errno = 0;
  uint64_t count = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text) || *end || errno) {
    refuse_usage("%s takes a whole number from 0 to 2^64 - 1, not '%s'", option, text);
  }
  return count;
}

static double read_frame_rate(const char *text) {
  char *end;
  double rate = strtod(text, &end);
  if (*end || !(rate >= 1 && rate <= 10000)) {
    refuse_usage("--fps takes a number from 1 to 10000, not '%s'", text);
  }
  return rate;
}

// A number of bytes. K, KB and KiB all stand for 1024, in either case, and so on up to T.
static size_t read_size(const char *text) {
  static const char prefixes[] = "KMGT";
  char *end;
  double size = strtod(text, &end);
  const char *prefix = *end ? strchr(prefixes, toupper((unsigned char)*end)) : nullptr;
  if (prefix) {
    size = ldexp(size, 10 * (int)(prefix - prefixes + 1));
    end += tolower((unsigned char)end[1]) == 'i' ? 2 : 1;
  }
  if (toupper((unsigned char)*end) == 'B') end++;
  if (!isdigit((unsigned char)*text) || *end || size >= (double)SIZE_MAX) {
    refuse_usage("--memory takes a size such as 64M or 2G, not '%s'", text);
  }
  return (size_t)ceil(size);
}

static const char *read_path(const char *option, const char *text) {
  if (!*text) refuse_usage("%s takes the name of a file", option);
  return text;
}

static int read_width(const char *text) {
  uint64_t width = read_count("--width", text);
  if (width == 0 || width > STAGE_CANVAS_LIMIT || width % STAGE_CANVAS_STEP != 0) {
    refuse_usage("--width takes a multiple of %d up to %d, not '%s'", STAGE_CANVAS_STEP,
                 STAGE_CANVAS_LIMIT, text);
  }
  return (int)width;
}

static void check_stage_options(Options *options) {
  const char *picture = options->png ? "--png" : options->gif ? "--gif" : nullptr;
  const char *keys = options->record ? "--record" : options->replay ? "--replay" : nullptr;
  options->for_stage = picture ? picture : keys;
  if (picture && !pictures_are_built_in) {
    refuse_usage("%s needs stb and giflib, and this mtvm was built without them", picture);
  }
  if (options->watch && (picture || options->record)) {
    refuse_usage("%s cannot go with --watch", options->for_stage);
  }
  if (options->replay && options->for_new_game) {
    refuse_usage("%s cannot go with --replay: a recording keeps its own", options->for_new_game);
  }
  if (options->from > 0 && !options->gif) refuse_usage("--from is for --gif");
}

static void check_repl_options(const Options *options) {
  const char *other = options->watch ? "--watch" : options->for_stage;
  if (other) refuse_usage("%s cannot go with the REPL", other);
  if ((options->file && is_dash(options->file)) || (options->patch && is_dash(options->patch))) {
    refuse_usage("the REPL reads standard input, so the program cannot come from there");
  }
}

Options read_options(int argc, char **argv) {
  Options options = {.config = mt_default_config(), .frames = MT_FOREVER};
  // The '+' ends the options at FILE.
  for (int option; (option = getopt_long(argc, argv, "+:h", long_options, nullptr)) != -1;) {
    const char *value = optarg ? optarg : "";
    switch (option) {
    case FAST: options.fast = true; break;
    case FRAMES: options.frames = read_count("--frames", value); break;
    case SAVE: options.save = read_path("--save", value); break;
    case PATCH: options.patch = read_path("--patch", value); break;
    case WATCH: options.watch = true; break;
    case REPL: options.repl = true; break;
    case FPS: options.config.frame_rate = read_frame_rate(value); break;
    case SEED: options.config.seed = read_count("--seed", value); break;
    case BUDGET: options.config.budget = read_count("--budget", value); break;
    case MEMORY: options.config.memory_limit = read_size(value); break;
    case STATS: options.stats = true; break;
    case TASKS: options.tasks = true; break;
    case TRACE: options.trace = read_path("--trace", value); break;
    case PROFILE:
      options.profile = true;
      if (optarg) options.folded_stacks = read_path("--profile=", value);
      break;
    case PNG: options.png = read_path("--png", value); break;
    case GIF: options.gif = read_path("--gif", value); break;
    case RECORD: options.record = read_path("--record", value); break;
    case REPLAY: options.replay = read_path("--replay", value); break;
    case FROM: options.from = read_count("--from", value); break;
    case WIDTH: options.width = read_width(value); break;
    case UNFUSED: options.config.unfused = true; break;
    case STRESS_GC: options.config.stress_collector = true; break;
    case 'h':
    case HELP: output_and_exit(help);
    case VERSION: output_and_exit("mtvm " MT_VERSION "\n");
    default: refuse_option(option, argv);
    }
    if (option == FPS || option == SEED) options.for_new_game = option == FPS ? "--fps" : "--seed";
  }
  if (optind >= argc && system_is_terminal(stdin)) options.repl = true;
  if (optind >= argc && !options.repl) refuse_usage("no file to run");
  check_stage_options(&options);
  if (optind < argc) options.file = argv[optind++];
  if (options.repl) check_repl_options(&options);
  options.config.args = (const char *const *)argv + optind;
  options.config.arg_count = argc - optind;
  if (options.config.arg_count > 0) options.for_new_game = "arguments";
  if (options.watch && is_dash(options.patch ? options.patch : options.file)) {
    refuse_usage("--watch needs a file, not standard input");
  }
  return options;
}
