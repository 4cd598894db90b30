#define NAME second
#include "config.h"
#include "marker.c"

#if CONFIG != 2 || OF_TARGET
#error The settings of two libraries are mixed.
#endif
