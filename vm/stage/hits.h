// Which sprites touch. A rectangle or a text is tested as its box, and any other shape as that box
// with its ends rounded off: a circle, unless it is stretched.
#ifndef MT_STAGE_HITS_H
#define MT_STAGE_HITS_H

#include "stage/scene.h"

// A frame may compare this many pairs, so that no script can make a step last for ever.
enum { MOST_COMPARISONS = 50000000 };

bool sprites_touch(const Sprite *a, const Sprite *b);

// Notes where every sprite that has a group is now. Gives false if there is no memory.
bool hits_prepare(Stage *stage);
void hits_free(Stage *stage);

// Visits the group's sprites that touch this one, until `visit` gives false. Gives false if the
// frame has used up its comparisons.
bool hits_search(Stage *stage, const Sprite *sprite, int group,
                 bool (*visit)(void *user, Sprite *found), void *user);

#endif
