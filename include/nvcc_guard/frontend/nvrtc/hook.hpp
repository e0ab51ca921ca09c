// What the preloaded library hands to the library that does the work. It is header-only and free
// of the C++ library, since the first is in every process.
#pragma once

#include <array>

// The functions of NVRTC that we stand in for. A program's handle is NVRTC's own, so the rest work
// without us.
// clang-format off
#define NVCC_GUARD_NVRTC_CALLS(X, extra) \
  X(nvrtcAddNameExpression, extra) \
  X(nvrtcCompileProgram, extra) \
  X(nvrtcCreateProgram, extra) \
  X(nvrtcDestroyProgram, extra) \
  X(nvrtcGetCUBIN, extra) \
  X(nvrtcGetCUBINSize, extra) \
  X(nvrtcGetLTOIR, extra) \
  X(nvrtcGetLTOIRSize, extra) \
  X(nvrtcGetLoweredName, extra) \
  X(nvrtcGetNVVM, extra) \
  X(nvrtcGetNVVMSize, extra) \
  X(nvrtcGetOptiXIR, extra) \
  X(nvrtcGetOptiXIRSize, extra) \
  X(nvrtcGetPTX, extra) \
  X(nvrtcGetPTXSize, extra) \
  X(nvrtcGetProgramLog, extra) \
  X(nvrtcGetProgramLogSize, extra) \
  X(nvrtcSetFlowCallback, extra)
// clang-format on

namespace nvcc_guard::nvrtc {

// Each takes at most six integers or pointers, which every 64-bit ABI passes in registers.
using Function = int(void*, void*, void*, void*, void*, void*);

struct Call {
  const char* name;
  std::array<void*, 6> arguments;
  Function* real;
  // The real NVRTC, and the way to its other functions.
  void* library;
  void* (*lookup)(void* library, const char* name);
  const char* library_path;
  const char* guard_program;

  int forward() const {
    return real(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
  }
};

using Entry = int(const Call*);
constexpr const char* kEntryName = "nvcc_guard_nvrtc_call";
// From the folder of nvcc-guard.
constexpr const char* kEntryLibrary = "/../lib/nvcc-guard/run/libnvcc-guard-nvrtc.so";

}  // namespace nvcc_guard::nvrtc
