// The name of helper_math.h up to CUDA 4.
#include "helper_math.h"
