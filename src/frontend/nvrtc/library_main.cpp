#include "nvcc_guard/frontend/nvrtc/handler.hpp"

extern "C" __attribute__((visibility("default"))) int nvcc_guard_nvrtc_call(
    const nvcc_guard::nvrtc::Call* call) {
  return nvcc_guard::nvrtc::handle(*call);
}
