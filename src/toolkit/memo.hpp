// Answers of slow probes, one small file each, so that they need no daemon.
#pragma once

#include <optional>
#include <string>

#include "nvcc_guard/base/codec.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::toolkit {

inline std::string stamp_text(const std::string& path) {
  const auto found = base::status(path);
  return found ? std::to_string(found->stamp()) : "";
}

class Memo {
 public:
  // Our own program is part of the question, so a memo is read only by the build that wrote it.
  // An empty folder remembers nothing.
  Memo(const std::string& folder, base::Hasher& question) : folder_(folder) {
    question.add(stamp_text(base::own_program()));
    if (!folder.empty()) path_ = base::join_path(folder, question.finish().hex());
  }

  template <class T>
  std::optional<T> read() const {
    const auto bytes = base::read_file(path_);
    return bytes ? base::decode<T>(*bytes) : std::nullopt;
  }

  template <class T>
  void write(const T& answer) const {
    if (path_.empty() || !base::make_private_folder(folder_)) return;
    base::replace_file(path_, base::encode(answer));
  }

 private:
  std::string folder_;
  std::string path_;
};

}  // namespace nvcc_guard::toolkit
