// Finds a program's files, makes their text plain UTF-8 with LF line ends, and has them parsed.
#include "base/float_mode.h"
#include "base/utf8.h"
#include "compiler/parser.h"

// ---- Text

static bool looks_like_shift_jis(const uint8_t *bytes, size_t size) {
  bool has_kana_or_kanji = false;
  for (size_t i = 0; i < size; i++) {
    if (bytes[i] < 0x80 || (bytes[i] >= 0xa1 && bytes[i] <= 0xdf)) continue;
    if (i + 1 == size || bytes[i + 1] < 0x40) return false;
    has_kana_or_kanji |= bytes[i] <= 0x9f && bytes[i + 1] >= 0x80;
    i++;
  }
  return has_kana_or_kanji;
}

static const char *guess_source_encoding(Text text) {
  const uint8_t *bytes = (const uint8_t *)text.bytes;
  if (text.size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) ||
                         (bytes[0] == 0xfe && bytes[1] == 0xff) || !bytes[0] != !bytes[1])) {
    return "UTF-16";
  }
  if (memchr(bytes, 0, text.size)) return "binary data";
  return looks_like_shift_jis(bytes, text.size) ? "Shift-JIS" : "Latin-1 or another old encoding";
}

// Gives the size of the copy, which is never more.
static uint32_t copy_with_plain_line_ends(char *to, Text from) {
  uint32_t size = 0;
  while (from.size > 0) {
    const char *cr = memchr(from.bytes, '\r', from.size);
    size_t run = cr ? (size_t)(cr - from.bytes) : from.size;
    memcpy(to + size, from.bytes, run);
    size += (uint32_t)run;
    if (!cr) break;
    from = (Text){cr + 1, from.size - run - 1};
    if (from.size == 0 || from.bytes[0] != '\n') to[size++] = '\n';
  }
  return size;
}

// Puts '?' for each byte that cannot be shown, and gives where the first was, or else the size.
static uint32_t mask_malformed_text(File *file) {
  uint32_t first = file->size;
  for (uint32_t at = 0; at < file->size;) {
    at += (uint32_t)mt_utf8_valid_size((Text){file->text + at, file->size - at});
    if (at == file->size) break;
    first = SMALLER(first, at);
    file->text[at++] = '?';
  }
  for (uint32_t at = 0; (at += (uint32_t)strlen(file->text + at)) < file->size;) {
    first = SMALLER(first, at);
    file->text[at++] = '?';
  }
  return first;
}

static bool index_file_lines(Compiler *c, File *file) {
  const char *end = file->text + file->size;
  uint32_t count = 1;
  for (const char *at = file->text; (at = memchr(at, '\n', (size_t)(end - at))); at++) count++;
  if (count >= UINT32_MAX / sizeof(uint32_t)) c->out_of_memory = true;
  if (!c->out_of_memory) file->line_starts = compiler_take(c, (count + 1) * sizeof(uint32_t));
  if (!file->line_starts) return false;
  file->line_count = 1;
  for (const char *at = file->text; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
    file->line_starts[file->line_count++] = (uint32_t)(at + 1 - file->text);
  }
  file->line_starts[count] = UINT32_MAX;
  return true;
}

uint32_t mt_file_line(const File *file, uint32_t at) {
  uint32_t low = 0;
  uint32_t high = file->line_count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(file->line_starts[middle] <= at ? &low : &high) = middle;
  }
  return high;
}

File *mt_file_parse(Compiler *c, Name *name, Text text) {
  static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
  if (text.size >= sizeof byte_order_mark &&
      memcmp(text.bytes, byte_order_mark, sizeof byte_order_mark) == 0) {
    text = (Text){text.bytes + sizeof byte_order_mark, text.size - sizeof byte_order_mark};
  }
  bool is_too_large = text.size > MAX_SOURCE_SIZE;
  if (is_too_large) text.size = 0;

  File *file = compiler_take(c, sizeof(File));
  char *copy = compiler_take(c, text.size + 1);
  if (!file || !copy) return nullptr;
  *file = (File){.name = name, .prefix = c->empty_name, .text = copy, .index = c->file_count++};
  file->is_input = c->inheritance && file->index == 0;
  file->size = copy_with_plain_line_ends(copy, text);
  if (!index_file_lines(c, file)) return nullptr;

  uint32_t malformed = mask_malformed_text(file);
  if (is_too_large) {
    mt_diagnose(c, DIAGNOSTIC_SYNTAX, file, (Span){}, "this file is larger than 1 GiB");
  } else if (malformed < file->size) {
    Diagnostic *error =
        mt_diagnose(c, DIAGNOSTIC_SYNTAX, file, (Span){malformed, 1},
                    "this file is not UTF-8: it looks like %s", guess_source_encoding(text));
    mt_diagnostic_hint(c, error, "save it as UTF-8");
  } else {
    mt_parse_file(c, file);
  }
  if (!file->top_level) file->is_broken = c->has_gaps = true;
  return c->out_of_memory ? nullptr : file;
}

// ---- Imports

// Adds the components of a path, each with a '/' after it, less the "." and the ".." that can go.
static void add_path_components(Buffer *path, Text components) {
  for (size_t start = 0, end = 0; start < components.size; start = ++end) {
    while (end < components.size && components.bytes[end] != '/') end++;
    Text component = {components.bytes + start, end - start};
    if (component.size == 0 || text_equals(component, text_of("."))) continue;
    if (text_equals(component, text_of("..")) && path->size > 0) {
      uint32_t last = path->size - 1;
      while (last > 0 && path->bytes[last - 1] != '/') last--;
      Text parent = {path->bytes + last, path->size - last};
      if (text_equals(parent, text_of("/"))) continue;
      if (!text_equals(parent, text_of("../"))) {
        path->size = last;
        continue;
      }
    }
    buffer_add_text(path, component);
    buffer_add_byte(path, '/');
  }
}

// The path from the main script's folder of what `importer` calls `relative`.
static Name *path_of_import(Compiler *c, const File *importer, const Name *relative) {
  Buffer *path = &c->scratch;
  const char *slash = strrchr(importer->name->bytes, '/');
  if (relative->bytes[0] == '/') {
    buffer_add_byte(path, '/');
  } else if (slash) {
    buffer_add(path, importer->name->bytes, (size_t)(slash + 1 - importer->name->bytes));
  }
  add_path_components(path, name_text(relative));
  if (path->size > 1) path->size--;
  return mt_name_from_scratch(c);
}

// A file is found by the module bound to its name and a colon, which no script can spell.
static Name *key_of_file(Compiler *c, const Name *name) {
  return mt_name_join(c, name, ":", c->empty_name);
}

// Bytecode holds only UTF-8, and the names of files need not be.
static Name *intern_file_name(Compiler *c, const char *name) {
  for (Text rest = text_of(name);;) {
    size_t valid = mt_utf8_valid_size(rest);
    buffer_add(&c->scratch, rest.bytes, valid);
    if (valid == rest.size) return mt_name_from_scratch(c);
    mt_buffer_printf(&c->scratch, "%%%02X", (uint8_t)rest.bytes[valid]);
    rest = (Text){rest.bytes + valid + 1, rest.size - valid - 1};
  }
}

static void load_imports_of(Compiler *c, File *file, uint32_t depth);

// Asks the host for a file, unless it turns out to be one that is already open.
static File *fetch_import(Compiler *c, const File *importer, const Node *import, Name *path) {
  bool is_module = import->left->kind == NODE_NAME;
  mt_source source = {.name = path->bytes};
  const char *problem = c->options->import
                            ? c->options->import(c->options->user, &source, is_module)
                            : "this host does not supply imports";
  float_mode_reset();
  if (problem) {
    Diagnostic *error = mt_diagnose(c, DIAGNOSTIC_ERROR, importer, node_span(import->left),
                                    "cannot import '%s': %s", path->bytes, problem);
    if (is_module) {
      mt_diagnostic_hint(c, error, "for a file, write: import \"%s.mt\"", path->bytes);
    } else if (!strchr(import->left->name->bytes, '.')) {
      mt_diagnostic_hint(c, error, "a path includes the '.mt'");
    }
    return nullptr;
  }

  Name *name = intern_file_name(c, source.name);
  Name *key = key_of_file(c, name);
  if (c->out_of_memory) return nullptr;
  if (key->symbol) return key->symbol->file;
  File *file = mt_file_parse(c, name, (Text){source.text, source.size});
  if (!file) return nullptr;
  file->prefix = key;
  file->is_module = is_module;
  file->imported_at = importer == c->main_file ? import->at : importer->imported_at;
  key->symbol = import->symbol;
  return file;
}

static const char *problem_with_import_path(const Name *path, uint32_t depth) {
  if (depth > MAX_NESTING) return "imports are nested too deeply";
  if (path->size > MAX_PATH_SIZE) return "this path is too long";
  if (path->size == 0 || strlen(path->bytes) < path->size) return "this is not the path of a file";
  return nullptr;
}

static void load_import(Compiler *c, File *importer, const Node *import, uint32_t depth) {
  const Node *target = import->left;
  bool is_module = target->kind == NODE_NAME;
  Name *path = is_module ? target->name : path_of_import(c, importer, target->name);
  Name *key = key_of_file(c, path);
  const char *problem = problem_with_import_path(path, depth);
  if (problem) mt_diagnose(c, DIAGNOSTIC_ERROR, importer, node_span(target), "%s", problem);
  if (problem || c->out_of_memory) return;

  uint32_t file_count = c->file_count;
  File *file = key->symbol ? key->symbol->file : fetch_import(c, importer, import, path);
  if (!file) return;
  if (file->is_loading) {
    Diagnostic *error = mt_diagnose(c, DIAGNOSTIC_ERROR, importer, node_span(target),
                                    "import cycle: '%s' is already being imported", path->bytes);
    mt_diagnostic_hint(c, error, "move what the files share into another that they both import");
  } else if (file->is_module != is_module) {
    mt_diagnose(c, DIAGNOSTIC_ERROR, importer, node_span(target),
                "a file and a host module are both called '%s'", path->bytes);
  } else {
    import->symbol->file = file;
    key->symbol = import->symbol;
    if (file->index >= file_count) load_imports_of(c, file, depth);
  }
}

static void load_imports_of(Compiler *c, File *file, uint32_t depth) {
  if (!file->top_level) return;
  file->is_loading = true;
  for (const Node *node = file->top_level->body->left; node; node = node->next) {
    if (node->kind != NODE_IMPORT || compiler_has_given_up(c)) continue;
    load_import(c, file, node, depth + 1);
    if (!node->symbol->file) c->has_gaps = true;
  }
  file->is_loading = false;
  *(c->last_file ? &c->last_file->next : &c->first_file) = file;
  c->last_file = file;
}

void mt_files_load(Compiler *c, const mt_source *source) {
  const char *path = source->name ? source->name : "";
  const char *slash = strrchr(path, '/');
  Name *name = intern_file_name(c, slash ? slash + 1 : path);
  Name *key = key_of_file(c, name);
  key->symbol = compiler_take(c, sizeof(Symbol));
  if (c->out_of_memory) return;
  c->main_file = key->symbol->file = mt_file_parse(c, name, (Text){source->text, source->size});
  if (c->main_file) load_imports_of(c, c->main_file, 0);
}
