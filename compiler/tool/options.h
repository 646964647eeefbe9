// The command line of mtc.
#ifndef MT_COMPILER_TOOL_OPTIONS_H
#define MT_COMPILER_TOOL_OPTIONS_H

typedef struct {
  char **files; // More than one only with `check`.
  int file_count;
  char *output; // null with `check`
  const char *depfile;
  const char *array_name; // null without --embed
  char **module_folders;
  int module_folder_count;
  bool check, disassemble, strip;
} CompileOptions;

// Exits on bad usage, and after --help and --version.
void read_compile_options(int argc, char **argv, CompileOptions *options);
void free_compile_options(CompileOptions *options);

#endif
