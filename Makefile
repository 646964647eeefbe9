# `make` builds the tools and the library into $(BUILD). See README.md for the other targets.

BUILD ?= build
CFLAGS ?= -O2 -DNDEBUG

# Results must not depend on the compiler, so no fused multiply-add and never -ffast-math.
MT_CFLAGS = -std=c11 -Wall -Wextra -Werror -ffp-contract=off -fno-math-errno -fvisibility=hidden \
            -fPIC -MMD -MP
INCLUDES = -Ivm/include -Ivm -I.

LIBRARY_SOURCES = $(wildcard vm/base/*.c vm/bytecode/*.c vm/runtime/*.c vm/lib/*.c vm/api/*.c)
LIBRARY_OBJECTS = $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)

all: $(BUILD)/libmtvm.a

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(MT_CFLAGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/libmtvm.a: $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

-include $(LIBRARY_OBJECTS:.o=.d)
