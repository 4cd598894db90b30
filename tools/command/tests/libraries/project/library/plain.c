#include <marker.c>

#include "config.h"

#if !OF_DIRECTORY || !OF_TARGET || !OF_TARGET_FLAGS || !OF_FLAGS || \
    !OF_DEPENDENCY || !__CHAR_UNSIGNED__ || !(IS_SHARED || IS_STATIC) || \
    __STDC_VERSION__ != 199901 || CONFIG != 1 || FOR_USERS || !defined(M_PI)
#error The library is not compiled as its own directory says.
#endif

double Root(double number);
double Root(double number) { return cbrt(number); }
