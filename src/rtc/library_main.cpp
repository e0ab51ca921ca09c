#include "nvcc_guard/rtc/handler.hpp"

extern "C" __attribute__((visibility("default"))) int nvcc_guard_nvrtc_call(
    const nvcc_guard::rtc::Call* call) {
  return nvcc_guard::rtc::handle(*call);
}
