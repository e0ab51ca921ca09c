#include "nvcc_guard/remote/circuit_breaker.hpp"

#include <algorithm>
#include <utility>

namespace nvcc_guard::remote {

bool CircuitBreaker::may_ask(std::int64_t now_ms) {
  // After such a lull, it is another build.
  if (now_ms - std::exchange(asked_ms_, now_ms) >= kPauseMs) {
    debt_ms_ = 0;
    paused_ = false;
  }
  return !paused_;
}

std::int64_t CircuitBreaker::limit_ms() const {
  return std::clamp(kBudgetMs - debt_ms_, kPromptMs, kLongestWaitMs);
}

void CircuitBreaker::note_reply(std::int64_t waited_ms, std::int64_t gain_ms, std::int64_t now_ms) {
  debt_ms_ = std::max(debt_ms_ + (waited_ms > kPromptMs ? waited_ms : 0) - gain_ms, -kPauseMs);
  if (waited_ms > kPromptMs && debt_ms_ >= kBudgetMs) pause(now_ms);
}

void CircuitBreaker::note_failure(std::int64_t waited_ms, std::int64_t now_ms) {
  debt_ms_ += waited_ms;
  pause(now_ms);
}

bool CircuitBreaker::take_turn_to_probe(std::int64_t now_ms) {
  if (!paused_ || now_ms - tried_ms_ < kPauseMs) return false;
  tried_ms_ = now_ms;
  return true;
}

void CircuitBreaker::note_probe(std::int64_t waited_ms) {
  paused_ = paused_ && waited_ms > kPromptMs;
}

void CircuitBreaker::pause(std::int64_t now_ms) {
  paused_ = true;
  tried_ms_ = now_ms;
}

}  // namespace nvcc_guard::remote
