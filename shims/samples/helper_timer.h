// A stand-in for the CUDA samples' header of this name. Times are in milliseconds.
#ifndef NVCC_GUARD_HELPER_TIMER_H
#define NVCC_GUARD_HELPER_TIMER_H
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <time.h>
#ifndef _MSC_VER
#include <sys/time.h>
#endif

class StopWatchInterface {
 public:
  StopWatchInterface() : started_(0), total_(0), laps_(0), running_(false) {}

  void start() {
    started_ = now();
    running_ = true;
  }
  void stop() {
    total_ += now() - started_;
    ++laps_;
    running_ = false;
  }
  void reset() {
    started_ = now();
    total_ = laps_ = 0;
  }
  float getTime() const { return static_cast<float>(total_ + (running_ ? now() - started_ : 0)); }
  float getAverageTime() const { return laps_ ? static_cast<float>(total_ / laps_) : 0; }

 private:
  static double now() {
    timespec time;
#ifdef _MSC_VER
    timespec_get(&time, TIME_UTC);
#else
    clock_gettime(CLOCK_MONOTONIC, &time);
#endif
    return 1e3 * time.tv_sec + 1e-6 * time.tv_nsec;
  }

  double started_, total_;
  int laps_;
  bool running_;
};

inline bool sdkCreateTimer(StopWatchInterface** timer) {
  return (*timer = new StopWatchInterface) != 0;
}

inline bool sdkDeleteTimer(StopWatchInterface** timer) {
  delete *timer;
  *timer = 0;
  return true;
}

#define __NVCC_GUARD_TIMER_CALL(name, member)    \
  inline bool name(StopWatchInterface** timer) { \
    if (*timer) (*timer)->member();              \
    return true;                                 \
  }
__NVCC_GUARD_TIMER_CALL(sdkStartTimer, start)
__NVCC_GUARD_TIMER_CALL(sdkStopTimer, stop)
__NVCC_GUARD_TIMER_CALL(sdkResetTimer, reset)

inline float sdkGetTimerValue(StopWatchInterface** timer) {
  return *timer ? (*timer)->getTime() : 0;
}

inline float sdkGetAverageTimerValue(StopWatchInterface** timer) {
  return *timer ? (*timer)->getAverageTime() : 0;
}

#endif
