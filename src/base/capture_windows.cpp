#include <atomic>

#include "nvcc_guard/base/capture.hpp"
#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/system_windows.hpp"

namespace nvcc_guard::base {

// The tools do not colour their messages here, so a file does for a terminal too.
Capture::Capture(bool /*as_terminal*/) {
  static std::atomic<unsigned> counter;
  path_ = format("{}/nvcc-guard-{}-{}-{}.txt", temporary_folder(Environment::current()),
                 own_process_id(), now_ns(), counter++);
  reading_end_ = open_file(path_, GENERIC_READ, CREATE_NEW,
                           FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  if (reading_end_ < 0) throw Error("cannot capture a program's output: " + last_system_error());
}

Capture::~Capture() { close_handle(reading_end_); }

std::string Capture::finish() { return read_required_file(path_); }

}  // namespace nvcc_guard::base
