// The Makefile, and the script behind `make setup` with stand-ins for the package tools.
#include "tests/unit/support.h"

// Every package is installed but those named "missing...".
static void put_package_tools() {
  put_file("bin/dpkg-query", "#!/bin/sh\ncase $3 in missing*) exit 1;; esac\necho installed\n");
  put_file("bin/apt-get", "#!/bin/sh\necho apt-get \"$@\"\n");
  put_file("bin/sudo", "#!/bin/sh\necho sudo; exec \"$@\"\n");
  put_file("bin/id", "#!/bin/sh\necho 1000\n");
  expect_output("chmod +x bin/* && ln -s \"$(command -v grep)\" \"$(command -v env)\" bin", "");
}

Test(build, setup_installs_only_what_is_missing_and_says_so) {
  put_package_tools();
  expect_output("PATH=$PWD/bin \"$CHECKOUT/.ci/install\" missing1 present missing2",
                "Installing with apt-get: missing1 missing2\nsudo\napt-get update\n"
                "sudo\napt-get install --yes --no-install-recommends missing1 missing2\n");
  expect_output("PATH=$PWD/bin \"$CHECKOUT/.ci/install\" present also-present", "");
}

Test(build, setup_lists_the_packages_on_other_systems) {
  expect_output("PATH=$PWD \"$CHECKOUT/.ci/install\" re2c gcc",
                "This system has no apt-get. Install its equivalents of these Debian packages: "
                "re2c gcc\n");
}

Test(build, an_object_is_rebuilt_when_the_flags_change_and_only_then) {
  expect_output("for flags in -O0 -O0 \"-DTEXT='a b'\"; do"
                "  make -C \"$CHECKOUT\" BUILD=\"$PWD\" CFLAGS=\"$flags\" \"$PWD/vm/base/utf8.o\" |"
                "    grep -c -e '-c vm/base/utf8.c';"
                "done",
                "1\n0\n1\n");
}
