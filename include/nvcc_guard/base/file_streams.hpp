// Files read or written a piece at a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include "nvcc_guard/base/platform.hpp"

namespace nvcc_guard::base {

class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  explicit operator bool() const { return handle_ >= 0; }
  std::size_t size() const;
  // Fills `buffer` from `offset` on and returns what was read, which is empty at the end.
  std::optional<std::string_view> read(std::string& buffer, std::size_t offset = 0) const;

 private:
  Handle handle_;
};

// Readers see the old file until commit, and then the whole new one. Links and devices cannot be
// replaced so, and are written through.
class ReplacementFile {
 public:
  explicit ReplacementFile(std::string path);
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;
  ~ReplacementFile();

  bool write(std::string_view bytes);
  bool commit();

 private:
  std::string path_;
  std::string temporary_;
  Handle handle_ = -1;
  bool replaces_ = false;
  bool failed_ = false;
};

}  // namespace nvcc_guard::base
