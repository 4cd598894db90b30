// An adapter sees its library's private headers and definitions.
#include "config.h"

#if !OF_DIRECTORY || !OF_TARGET || !OF_FLAGS || !FOR_USERS || !ADDED_LATER
#error The adapter lacks a definition.
#endif

double Root(double number);
double Call(void) { return Root(2); }
