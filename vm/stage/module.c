// The text of the module that scripts import.
#include "stage/stage.h"

static const unsigned char text[] = {
#embed "stage.mt"
};

const mt_source stage_module = {"stage", (const char *)text, sizeof text};
