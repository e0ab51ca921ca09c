#include "nvcc_guard/base/log.hpp"

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::base {
namespace {

std::string& log_file() {
  static std::string path;
  return path;
}

}  // namespace

void open_log(const std::string& path) {
  make_folders(std::string(folder_of(path)));
  if (!append_to_file(path, ""))
    throw Error(format("cannot write {}: {}", path, last_system_error()));
  log_file() = path;
}

bool is_logging() { return !log_file().empty(); }

void log(std::string_view topic, std::string_view text) {
  if (!is_logging()) return;
  const auto ms = now_ns() / 1'000'000;
  append_to_file(log_file(), format("{}.{:03} {} {}: {}\n", ms / 1000, ms % 1000, own_process_id(),
                                    topic, replace_all(text, "\n", "\\n")));
}

}  // namespace nvcc_guard::base
