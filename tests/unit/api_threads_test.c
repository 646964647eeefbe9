// Threads, under ThreadSanitizer. This builds a library of its own, unoptimised to be quick.
#include "tests/unit/support.h"

Test(api_threads, vms_share_nothing_and_a_stop_changes_no_result) {
  expect_output("flags='-O0 -fsanitize=thread'; "
                "make -s -C \"$CHECKOUT\" BUILD=\"$PWD\" CFLAGS=\"$flags\" \"$PWD/libmtvm.a\" && "
                "cc $flags -pthread -I\"$CHECKOUT/vm/include\" \"$CHECKOUT/tests/hosts/threads.c\" "
                "libmtvm.a -lm && ./a.out",
                "stopped, same\nstopped, same\nstopped, same\n");
}
