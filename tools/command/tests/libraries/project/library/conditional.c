#include "marker.c"
