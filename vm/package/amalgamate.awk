# Joins the C files named on the command line into one, on standard output. Each of the library's
# headers is pasted in where it is first included. A C file keeps its own scope: its macros end with
# it, and a static name that an earlier file has used is renamed.

BEGIN {
  pasted["mtvm.h"] = 1
  while ((getline line < ARGV[1]) > 0) print line
  for (i = 2; i < ARGC; i++) paste(ARGV[i], ARGV[i])
  exit
}

function paste(name, path,    line, status, word, macros, count, is_listed, own, i) {
  sub(/^.*\/compiler\//, "compiler/", name)
  print "\n// ======== " name
  while ((status = (getline line < path)) > 0) {
    if (line ~ /^#include "/) {
      split(line, word, "\"")
      include(word[2])
      continue
    }
    own = static_name(line)
    if (own && !(own in owner)) owner[own] = name
    if (own && owner[own] != name && name ~ /\.c$/ && !is_listed[own]++) {
      print "#define " own " " own "_" (++renames[own] + 1)
      macros[++count] = own
    }
    if (line !~ /^#line /) print line
    if (name ~ /\.c$/ && line ~ /^#define /) {
      split(line, word, /[ (]/)
      if (!is_listed[word[2]]++) macros[++count] = word[2]
    }
  }
  if (status < 0) {
    print "cannot read " path > "/dev/stderr"
    exit 1
  }
  close(path)
  for (i = 1; i <= count; i++) print "#undef " macros[i]
}

# The function or variable that a line starts to declare for its file alone, or "".
function static_name(line) {
  if (line !~ /^(NEVER_INLINE )?(static|ALWAYS_INLINE) /) return ""
  if (!match(line, /[ *][a-z][a-z0-9_]*(\(|\[| =)/)) return ""
  line = substr(line, RSTART + 1, RLENGTH - 1)
  sub(/(\(|\[| =)$/, "", line)
  return line
}

function include(name,    path) {
  if (pasted[name]++) return
  path = name ~ /^compiler\// ? name : "vm/" name
  paste(path, path)
}
