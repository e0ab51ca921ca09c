#include "nvcc_guard/repairs/kernels.hpp"

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::repairs {

Kernels kernels_in(std::string_view preprocessed, Kernels found) {
  const std::string_view mark =
      base::contains(preprocessed, "((global))") ? "((global))" : "(__global__)";
  constexpr std::string_view kTemplate = "template";
  for (auto at = base::find(preprocessed, mark); at != kNotFound;
       at = base::find(preprocessed, mark, at + 1)) {
    const auto end = preprocessed.find_first_of(";{", at);
    if (end != kNotFound && preprocessed[end] == ';') found.has_prototype = true;
    const auto start = preprocessed.find_last_of(";{}", at) + 1;
    const auto head = preprocessed.substr(start, at - start);
    const auto word = base::find_word(head, kTemplate);
    if (word == kNotFound) continue;
    const auto rest = base::trim(head.substr(word + kTemplate.size()));
    found.has_template = true;
    if (!rest.starts_with('<') || base::trim(rest.substr(1)).starts_with('>'))
      found.instantiates_template = true;
  }
  return found;
}

}  // namespace nvcc_guard::repairs
