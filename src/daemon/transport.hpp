#pragma once

#ifdef _WIN32
#include "transport_windows.hpp"
#else
#include "transport_posix.hpp"
#endif
