// How long a build waits for a server, in all, and when it is left alone. It reads no clock.
#pragma once

#include <cstdint>

namespace nvcc_guard::remote {

// A reply within this time is a healthy server's, and is not held against it.
constexpr std::int64_t kPromptMs = 100;
constexpr std::int64_t kLongestWaitMs = 1000;
constexpr std::int64_t kBudgetMs = 1400;
constexpr std::int64_t kPauseMs = 60'000;

class CircuitBreaker {
 public:
  // Notes that a compile has a question, and returns whether it may be asked.
  bool may_ask(std::int64_t now_ms);
  bool paused() const { return paused_; }
  // For the next reply.
  std::int64_t limit_ms() const;

  // `gain_ms` is the compile time that the reply saves, which pays for waiting.
  void note_reply(std::int64_t waited_ms, std::int64_t gain_ms, std::int64_t now_ms);
  void note_failure(std::int64_t waited_ms, std::int64_t now_ms);

  // During a pause, the server is tried now and then with nobody waiting.
  bool take_turn_to_probe(std::int64_t now_ms);
  void note_probe(std::int64_t waited_ms);

 private:
  void pause(std::int64_t now_ms);

  // Below 0 while hits have saved more than waiting has cost.
  std::int64_t debt_ms_ = 0;
  std::int64_t asked_ms_ = 0;
  std::int64_t tried_ms_ = 0;
  bool paused_ = false;
};

}  // namespace nvcc_guard::remote
