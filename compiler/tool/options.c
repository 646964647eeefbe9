#include "compiler/tool/options.h"

#include "cli/common/files.h"
#include "cli/common/tool.h"
#include "compiler/tool/embed.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: mtc [OPTION...] FILE\n"
    "Compiles an MT script and its imports to one file of bytecode. FILE may be -\n"
    "for standard input.\n"
    "\n"
    "  -o, --output FILE  where to write; - for standard output (game.mt: game.mtb)\n"
    "  --check            report errors in one or more files, and write nothing\n"
    "  --disassemble      list the instructions of source or bytecode\n"
    "  --strip            leave out file names, line numbers and local names\n"
    "  --embed NAME       write the bytecode as a C array (game.mt: game.mtb.c)\n"
    "  --depfile FILE     write what the output depends on, for make or ninja\n"
    "  -I DIR             look in DIR for NAME.mt on `import NAME`; may be repeated\n"
    "  -h, --help         print this help\n"
    "  --version          print the version\n"
    "\n"
    "Exit status: 0; 1 for a compile error or a bad file; 2 for bad usage.\n";

enum { CHECK = 256, DISASSEMBLE, STRIP, EMBED, DEPFILE, HELP, VERSION };

static const struct option long_options[] = {
    {"output", required_argument, nullptr, 'o'},
    {"check", no_argument, nullptr, CHECK},
    {"disassemble", no_argument, nullptr, DISASSEMBLE},
    {"strip", no_argument, nullptr, STRIP},
    {"embed", required_argument, nullptr, EMBED},
    {"depfile", required_argument, nullptr, DEPFILE},
    {"help", no_argument, nullptr, HELP},
    {"version", no_argument, nullptr, VERSION},
    {},
};

static void refuse_conflicts(const CompileOptions *options, const char *output) {
  if (options->file_count == 0) refuse_usage("no file to compile");
  if (options->file_count > 1 && !options->check) {
    refuse_usage("give only the main script: it names its own imports");
  }
  if (options->check && (output || options->disassemble || options->depfile)) {
    refuse_usage("--check writes nothing, so it takes no -o, --disassemble or --depfile");
  }
  if (options->depfile && (options->disassemble || (output && is_dash(output)))) {
    refuse_usage("--depfile needs a file of bytecode to be written");
  }
  if (options->array_name && (options->check || options->disassemble)) {
    refuse_usage("--embed writes bytecode, so it takes no --check or --disassemble");
  }
  if (is_dash(options->files[0]) && !output && !options->check && !options->disassemble) {
    refuse_usage("name the output with -o when the script is standard input");
  }
}

static const char *read_array_name(const char *name) {
  const char *problem = problem_with_array_name(name);
  if (problem) refuse_usage("--embed cannot call an array '%s': %s", name, problem);
  return name;
}

// An array never goes to game.c, which may well be the host.
static char *new_default_output(const CompileOptions *options) {
  const char *file = options->files[0];
  const char *extension = strrchr(file, '.');
  return new_text("%s%s%s", file, extension && strcmp(extension, ".mt") == 0 ? "b" : ".mtb",
                  options->array_name ? ".c" : "");
}

void read_compile_options(int argc, char **argv, CompileOptions *options) {
  *options = (CompileOptions){.module_folders = need(calloc((size_t)argc + 1, sizeof(char *)))};
  const char *output = nullptr;
  for (int option; (option = getopt_long(argc, argv, ":o:I:h", long_options, nullptr)) != -1;) {
    switch (option) {
    case 'o': output = optarg; break;
    case 'I': options->module_folders[options->module_folder_count++] = optarg; break;
    case CHECK: options->check = true; break;
    case DISASSEMBLE: options->disassemble = true; break;
    case STRIP: options->strip = true; break;
    case EMBED: options->array_name = read_array_name(optarg); break;
    case DEPFILE: options->depfile = optarg; break;
    case 'h':
    case HELP: output_and_exit(help);
    case VERSION: output_and_exit("mtc " MT_VERSION "\n");
    default: refuse_option(option, argv);
    }
  }
  options->files = argv + optind;
  options->file_count = argc - optind;
  refuse_conflicts(options, output);

  if (options->disassemble && !output) output = "-";
  if (options->check) return;
  options->output = output ? new_text("%s", output) : new_default_output(options);
}

void free_compile_options(CompileOptions *options) {
  free(options->output);
  free(options->module_folders);
}
