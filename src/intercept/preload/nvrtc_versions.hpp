// The symbol versions of NVRTC's releases. CMake reads this list too. The first stands for none:
// the loader gives it to a program that was linked without versions.
#pragma once

// clang-format off
#define NVCC_GUARD_NVRTC_VERSIONS(X) \
  X(0, "libnvrtc.so") \
  X(1, "libnvrtc.so.9.0") \
  X(2, "libnvrtc.so.9.1") \
  X(3, "libnvrtc.so.9.2") \
  X(4, "libnvrtc.so.10.0") \
  X(5, "libnvrtc.so.10.1") \
  X(6, "libnvrtc.so.10.2") \
  X(7, "libnvrtc.so.11.0") \
  X(8, "libnvrtc.so.11.1") \
  X(9, "libnvrtc.so.11.2") \
  X(10, "libnvrtc.so.12") \
  X(11, "libnvrtc.alt.so.12") \
  X(12, "libnvrtc.so.13") \
  X(13, "libnvrtc.alt.so.13") \
  X(14, "libnvrtc.so.14") \
  X(15, "libnvrtc.so.15")
// clang-format on
