#!/bin/sh
# Usage: install.sh install|uninstall BUILD VERSION ABI_VERSION
# `make install` and `make uninstall` call it, with the folders in the environment.
set -eu
action=$1 build=$2 version=$3 abi_version=$4
cmake_folder=$LIBDIR/cmake/mtvm

refuse() {
  printf 'make %s: %s\n' "$action" "$1" >&2
  exit 1
}

for folder in "$PREFIX/" "$BINDIR" "$LIBDIR" "$INCLUDEDIR" "$MANDIR"; do
  case $folder in
    *[\$\;\"\\[:cntrl:]]*) refuse "pkg-config or CMake would misread the path '$folder'" ;;
    /*) ;;
    *) refuse "'$folder' is not an absolute path" ;;
  esac
done

# ---- Templates ----

# A command for sed that puts the text in place of @NAME@.
setting() { printf 's|@%s@|%s|g\n' "$1" "$(printf '%s\n' "$2" | sed 's/[\\&|]/\\&/g')"; }

# In terms of ${prefix} where it can be, so that pkg-config can move it.
for_pkg_config() {
  case $1 in "$PREFIX"/*) set -- "\${prefix}${1#"$PREFIX"}" ;; esac
  printf '%s\n' "$1" | sed "s/[ '#]/\\\\&/g"
}

from_cmake_folder() { realpath -m -s --relative-to="$cmake_folder" "$1"; }

settings() {
  setting VERSION "$version"
  setting ABI_VERSION "$abi_version"
  setting PC_PREFIX "$(for_pkg_config "$PREFIX")"
  setting PC_BINDIR "$(for_pkg_config "$BINDIR")"
  setting PC_LIBDIR "$(for_pkg_config "$LIBDIR")"
  setting PC_INCLUDEDIR "$(for_pkg_config "$INCLUDEDIR")"
  setting CMAKE_FOLDER "$cmake_folder"
  setting TO_BINDIR "$(from_cmake_folder "$BINDIR")"
  setting TO_INCLUDEDIR "$(from_cmake_folder "$INCLUDEDIR")"
}

# ---- Files ----

# put HOW SOURCE TARGET
put() {
  target=${DESTDIR:-}$3
  printf '%s %s\n' "$action" "$target"
  rm -f -- "$target"
  [ "$action" = install ] || return 0
  mkdir -p -- "${target%/*}"
  case $1 in
    program) install -m 755 -- "$2" "$target" ;;
    data) install -m 644 -- "$2" "$target" ;;
    link) ln -s -- "$2" "$target" ;;
    template) sed "$(settings)" "$2" > "$target" ;;
  esac
}

umask 022
put program "$build/mtc" "$BINDIR/mtc"
put program "$build/mtvm" "$BINDIR/mtvm"
put data vm/include/mtvm.h "$INCLUDEDIR/mtvm.h"
put data "$build/libmtvm.a" "$LIBDIR/libmtvm.a"
put program "$build/libmtvm.so" "$LIBDIR/libmtvm.so.$version"
put link "libmtvm.so.$version" "$LIBDIR/libmtvm.so.$abi_version"
put link "libmtvm.so.$abi_version" "$LIBDIR/libmtvm.so"
put template vm/package/mtvm.pc.in "$LIBDIR/pkgconfig/mtvm.pc"
put template vm/package/mtvm-config.cmake.in "$cmake_folder/mtvm-config.cmake"
put template vm/package/mtvm-config-version.cmake.in "$cmake_folder/mtvm-config-version.cmake"
for page in docs/man/*.[1-9]; do
  put data "$page" "$MANDIR/man${page##*.}/${page##*/}"
done

# The other folders are shared with other packages.
if [ "$action" = uninstall ] && [ -d "${DESTDIR:-}$cmake_folder" ]; then
  rmdir --ignore-fail-on-non-empty -- "${DESTDIR:-}$cmake_folder"
fi
