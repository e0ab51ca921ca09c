#include <array>

#include "text_edits.hpp"

namespace nvcc_guard::compat {
namespace {

constexpr std::array<std::string_view, 5> kStatements{"if", "while", "for", "switch", "constexpr"};

// As against a throw statement, whose operand may also be in brackets.
bool is_specification(const Tokens& tokens, std::size_t at) {
  if (tokens[at] != "throw" || tokens[at + 1] != "(" || tokens[at + 2] == ")") return false;
  auto before = at - 1;
  while (tokens[before] == "const" || tokens[before] == "volatile" || tokens[before] == "mutable")
    --before;
  return tokens[before] == ")" && !base::has(kStatements, tokens[tokens.partner(before) - 1]);
}

// A variable that is pinned to a register needs the word.
bool names_its_register(const Tokens& tokens, std::size_t at) {
  while (tokens.is_name(at) || tokens[at] == "*") {
    if (base::contains(tokens[at++], "asm") && tokens[at] == "(") return true;
  }
  return false;
}

}  // namespace

void shed_old_syntax(Tokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "register" && !names_its_register(tokens, at)) tokens.erase(at, at);
    if (!is_specification(tokens, at) || tokens.partner(at + 1) == Tokens::kNone) continue;
    tokens.replace(at, "noexcept(false)");
    tokens.erase(at + 1, tokens.partner(at + 1));
  }
}

std::string dialect_of(const Repairs& repairs) {
  if (const auto raised = repairs.find("cccl-dialect"); raised != repairs.end())
    return *raised->second.rbegin();
  return repairs.contains("old-dialect") ? "14" : "";
}

void mend_dialect(Strings& arguments, const Repairs& repairs, Language language) {
  const auto dialect = dialect_of(repairs);
  if (dialect.empty() || language == Language::C) return;
  bool given = false;
  for (auto& word : arguments) {
    const auto plusses = word.find("++");
    if ((!word.starts_with("-std=") && !word.starts_with("--std=")) || plusses == std::string::npos)
      continue;
    word = word.substr(0, plusses + 2) + dialect;
    given = true;
  }
  if (!given) arguments.insert(arguments.begin() + 1, "-std=gnu++" + dialect);
}

}  // namespace nvcc_guard::compat
