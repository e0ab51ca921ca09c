#include "nvcc_guard/cache/option_directives.hpp"

#include <array>

#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::cache {
namespace {

struct Spelling {
  std::string_view flag;
  bool includes;
};

// The value is joined to the flag, or is the next word. The first match counts.
constexpr std::array<Spelling, 8> kSpellings{{{"-D", false},
                                              {"/D", false},
                                              {"--define-macro=", false},
                                              {"--define-macro", false},
                                              {"-include", true},
                                              {"--include=", true},
                                              {"-FI", true},
                                              {"/FI", true}}};

Strings with_preprocessor_options_apart(const Strings& arguments) {
  Strings words;
  for (const auto& word : arguments)
    base::append(words,
                 word.starts_with("-Wp,") ? base::split(word.substr(4), ",") : Strings{word});
  return words;
}

}  // namespace

std::string directives_of_options(const Strings& arguments) {
  auto words = with_preprocessor_options_apart(arguments);
  std::replace(words.begin(), words.end(), std::string("--include"), std::string("-include"));
  std::string text;
  for (std::size_t index = 1; index < words.size(); ++index) {
    const auto* spelling = std::find_if(kSpellings.begin(), kSpellings.end(), [&](const auto& one) {
      return words[index].starts_with(one.flag);
    });
    if (spelling == kSpellings.end()) continue;
    auto value = words[index].substr(spelling->flag.size());
    if (value.empty() && index + 1 < words.size()) value = words[++index];
    if (const auto equals = value.find('='); equals != kNotFound && !spelling->includes)
      value[equals] = ' ';
    text += spelling->includes ? base::format("#include \"{}\"\n", value)
                               : base::format("#define {}\n", value);
  }
  return text;
}

}  // namespace nvcc_guard::cache
