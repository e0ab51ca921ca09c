#include "advice.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::pytorch {
namespace {

bool has_only(std::string_view text, std::string_view punctuation) {
  return !text.empty() && !base::any_of(text, [&](char c) {
    return !base::is_identifier_char(c) && punctuation.find(c) == kNotFound;
  });
}

std::string shell_word(const std::string& word) {
  if (has_only(word, base::kIsWindows ? "+-./:=\\" : "+,-./:=@")) return word;
  if (base::kIsWindows) return '"' + base::replace_all(word, "\"", "\"\"") + '"';
  return '\'' + base::replace_all(word, "'", "'\\''") + '\'';
}

std::string shell_assignment(const std::string& name, const std::string& value) {
  return base::kIsWindows ? base::format("set \"{}={}\" &&", name, value)
                          : base::format("{}={}", name, shell_word(value));
}

}  // namespace

void Advice::say(std::string_view severity, const std::string& message) {
  lines_ += base::format("nvcc-guard: {}: {}\n", severity, message);
}

void Advice::add(const Refusal& refusal) {
  say("error", refusal.cause);
  for (const auto& loss : refusal.losses) say("warning", loss.message);
  if (refusal.variable.empty()) {
    needs_more_ = true;
    return;
  }
  assignments_.push_back(shell_assignment(refusal.variable, refusal.value));
  has_command_ = true;
}

void Advice::add_edit(const Refusal& refusal, const Project& project, const std::string& list) {
  const auto& all = project.own_lists;
  auto own = std::find_if(all.begin(), all.end(),
                          [&](const OwnList& one) { return one.list.text == list; });
  if (all.size() == 1) own = all.begin();
  // pip has removed what it unpacked.
  const bool is_here = own != all.end() && base::is_regular_file(own->list.file);
  say("error", base::format("{}; {} sets that variable itself, so {}change it {}", refusal.cause,
                            is_here ? own->list.place() : "the project",
                            is_here ? "" : "unpack its source and ",
                            refusal.value.empty() ? "there" : "to " + refusal.value));
  for (const auto& loss : refusal.losses) say("warning", loss.message);
  if (base::kIsWindows || !is_here || own->list.text != list || refusal.value.empty() ||
      !has_only(list, "+,.; ")) {
    needs_more_ = true;
    return;
  }
  edits_.push_back(base::format("sed -i '{}s/{}/{}/' {} &&", own->list.line, list, refusal.value,
                                shell_word(own->list.file)));
  has_command_ = true;
}

void Advice::add_lost_modules(const Project& project, arch::Version torch) {
  for (const auto& row : base::read_table("torch_modules")) {
    const auto found =
        std::find_if(project.imports.begin(), project.imports.end(), [&](const Mention& one) {
          return (one.text + '.').starts_with(std::string(row["module"]) + '.');
        });
    if (found == project.imports.end() || torch < arch::Version::parse(row["gone"])) continue;
    say("error", base::format("{}: {} was removed by PyTorch {}; {}", found->place(), row["module"],
                              row["gone"], row["advice"]));
    needs_more_ = true;
  }
}

void Advice::add_isolation(const Mention& import, const std::string& option) {
  say("note", base::format("{}: if the error above is \"No module named 'torch'\", the build was "
                           "isolated from the installed packages",
                           import.place()));
  command_.push_back(option);
  has_command_ = true;
}

void Advice::add_gpu_test(const Mention& test) {
  const auto cause = base::format(
      "{}: no CUDA code was built, since no GPU is visible and torch.cuda.is_available() is false",
      test.place());
  if (test.text.empty()) {
    say("warning", cause + "; build where a GPU is visible, or put True in place of that call");
    needs_more_ = true;
    return;
  }
  say("warning", base::format("{}; {}=1 builds it anyway", cause, test.text));
  assignments_.push_back(shell_assignment(test.text, "1"));
  has_command_ = true;
}

std::string Advice::text() const {
  if (!has_command_) return lines_;
  auto words = edits_;
  base::append(words, assignments_);
  words.emplace_back("nvcc-guard run --");
  for (const auto& word : command_) words.push_back(shell_word(word));
  return base::format("{}nvcc-guard: note: {}run this:\n  {}\n", lines_,
                      needs_more_ ? "after that, " : "", base::join(words, " "));
}

}  // namespace nvcc_guard::pytorch
