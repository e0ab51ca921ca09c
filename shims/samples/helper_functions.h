// A stand-in for the CUDA samples' header of this name, without its image files and comparisons.
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <assert.h>
#include <math.h>

#include <algorithm>
#include <iostream>
#include <vector>

#include "helper_string.h"
#include "helper_timer.h"
