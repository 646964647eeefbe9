// The file named on the command line, and the files that it imports.
//
// The library knows a file by its name: its real path from the main script's real folder. A name is
// the same however the file was reached and from wherever the tool was run, so it can go into
// bytecode. People are shown its path: one that opens from the working directory.
#ifndef MT_CLI_SCRIPT_H
#define MT_CLI_SCRIPT_H

#include "cli/common/files.h"
#include "cli/common/table.h"
#include "mtvm.h"

typedef struct {
  Entry entry; // Its key is the file's name.
  char *path;
  Contents contents;
} ScriptFile;

typedef struct {
  ScriptFile *main;
  Table files;          // The main one first; each is read once.
  Table missed;         // The paths of imports that could not be read.
  char *folder;         // What turns a name into a path: empty, or ending in '/'.
  char *real_folder;    // It ends in '/'.
  bool is_stream;       // The main file is standard input, a pipe or a device.
  bool rereads_imports; // They may have been put right since the last compile.

  // Where `import name` looks for name.mt.
  char **module_folders;
  int module_folder_count;
} Script;

// Reads the main file, or complains; a null path gives an empty one. The script is to be closed
// either way.
bool script_open(Script *script, const char *path);
void script_close(Script *script);

bool script_is_bytecode(const Script *script);
bool script_is_snapshot(const Script *script);

// Whether to write this file would leave the script's own alone. Complains if not.
bool script_is_spared(const Script *script, const char *output);

// Reads a file by its path from the main script's folder. Gives null, or else why not.
const char *script_find(Script *script, const char *name, ScriptFile **file);

// They find its imports, and draw the diagnostics.
mt_compile_options script_compile_options(Script *script);

// Compiles, and draws the diagnostics.
bool script_compile(Script *script, bool strip, mt_bytes *bytecode);

// A file that has been read, by the name that the library gives it; or null.
ScriptFile *script_file_named(const Script *script, const char *name);

// The path of a file that has been read, or else the name itself.
const char *script_path_of(const Script *script, const char *name);

#endif
