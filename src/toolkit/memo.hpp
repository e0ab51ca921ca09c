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
    const auto note = bytes ? base::decode<Note>(*bytes) : std::nullopt;
    if (!note || note->stamps != stamps_of(note->files)) return std::nullopt;
    return base::decode<T>(note->answer);
  }

  // The answer holds until one of `files` changes.
  template <class T>
  void write(const T& answer, const Strings& files = {}) const {
    if (path_.empty() || !base::make_private_folder(folder_)) return;
    base::replace_file(path_, base::encode(Note{base::encode(answer), files, stamps_of(files)}));
  }

 private:
  struct Note {
    std::string answer;
    Strings files;
    Strings stamps;

    NVCC_GUARD_FIELDS(answer, files, stamps)
  };

  static Strings stamps_of(const Strings& files) {
    Strings stamps;
    for (const auto& path : files) stamps.push_back(stamp_text(path));
    return stamps;
  }

  std::string folder_;
  std::string path_;
};

}  // namespace nvcc_guard::toolkit
