// The options of one compile (db/nvrtc_options.table).
#pragma once

#include "nvcc_guard/arch/arch.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::nvrtc {

struct Options {
  explicit Options(Strings words);

  bool relocatable() const { return base::has(for_ptxas, "--compile-only"); }

  Strings given;
  // Without those that name a target.
  Strings others;
  // The last, as it was written.
  std::string target;
  Strings folders;
  // The -D and -include options, written as directives.
  std::string directives;
  Strings for_ptxas;
  bool gives_ir = false;
  bool records_lines = false;
  bool all_known = true;

 private:
  void take_role(std::string_view role, const std::string& value);
};

}  // namespace nvcc_guard::nvrtc
