#include "parsers.hpp"

#include <array>

#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::diag {
namespace {

struct Label {
  std::string_view text;
  Severity severity;
};

constexpr std::array<Label, 9> kLabels{{{"catastrophic error", Severity::Error},
                                        {"fatal error", Severity::Error},
                                        {"fatal", Severity::Error},
                                        {"error", Severity::Error},
                                        {"Error", Severity::Error},
                                        {"warning", Severity::Warning},
                                        {"remark", Severity::Note},
                                        {"note", Severity::Note},
                                        {"info", Severity::Note}}};

// Removes the severity that the text begins with.
std::optional<Severity> take_severity(std::string_view& text) {
  for (const auto& label : kLabels) {
    if (!text.starts_with(label.text)) continue;
    text.remove_prefix(label.text.size());
    return label.severity;
  }
  return std::nullopt;
}

// As in: a (1).cu(12): error #20-D: text, or a.cu(12,3): error C2065: text. The option is what
// stands between the severity and the text.
std::optional<Diagnostic> parse_bracketed(std::string_view line) {
  for (auto close = line.find("): "); close != kNotFound; close = line.find("): ", close + 1)) {
    const auto open = line.rfind('(', close);
    auto rest = line.substr(close + 3);
    const auto severity = take_severity(rest);
    const auto colon = rest.find(':');
    if (open == kNotFound || !severity || colon == kNotFound) continue;
    const auto numbers = base::split(line.substr(open + 1, close - open - 1), ", ");
    const auto number = numbers.empty() ? std::nullopt : base::to_integer(numbers.front());
    if (!number) continue;
    return Diagnostic{
        .tool = Tool::Edg,
        .severity = *severity,
        .file = base::generic_path(line.substr(0, open)),
        .line = *number,
        .column = numbers.size() > 1 ? base::to_integer(numbers.back()).value_or(0) : 0,
        .message = std::string(base::trim(rest.substr(colon + 1))),
        .option = std::string(base::trim(rest.substr(0, colon)))};
  }
  return std::nullopt;
}

// Removes ":12" from the end.
std::optional<std::int64_t> take_last_number(std::string_view& place) {
  const auto colon = place.rfind(':');
  const auto number = colon == kNotFound ? std::nullopt : base::to_integer(place.substr(colon + 1));
  if (number) place = place.substr(0, colon);
  return number;
}

// As in [-Wundef], [-Werror=undef], [-Werror,-Wundef] or [-Werror].
void take_warning_name(Diagnostic& diagnostic) {
  auto& message = diagnostic.message;
  const auto open = message.rfind(" [-W");
  if (open == kNotFound || !message.ends_with(']')) return;
  const auto names = base::split(std::string_view(message).substr(open), " [],=");
  diagnostic.promoted = names.front() == "-Werror";
  for (const auto& name : names) {
    if (name != "-Werror" && diagnostic.option.empty())
      diagnostic.option = name.substr(name.starts_with("-W") ? 2 : 0);
  }
  message.erase(open);
}

}  // namespace

std::optional<Diagnostic> parse_edg(std::string_view line) {
  auto found = parse_bracketed(line);
  if (!found) return std::nullopt;
  auto& option = found->option;
  // Only clang-cl gives a column and no code, and its words are clang's.
  if (found->column > 0 && option.empty()) {
    found->tool = Tool::Gnu;
    take_warning_name(*found);
    return found;
  }
  // Only what may also be a warning has -D after its number.
  found->promoted = found->severity == Severity::Error && option.ends_with("-D");
  option = option.starts_with('#') ? option.substr(1, option.find('-') - 1) : "";
  return found;
}

std::optional<Diagnostic> parse_gnu(std::string_view line) {
  for (auto joint = line.find(": "); joint != kNotFound; joint = line.find(": ", joint + 1)) {
    auto rest = line.substr(joint + 2);
    auto place = line.substr(0, joint);
    const auto severity = take_severity(rest);
    const auto last = take_last_number(place);
    const bool is_place = last || place.starts_with('<');
    if (!is_place) continue;
    const auto before = take_last_number(place);
    Diagnostic found{.tool = Tool::Gnu,
                     .severity = severity.value_or(Severity::Note),
                     .file = base::generic_path(place),
                     .line = before.value_or(last.value_or(0)),
                     .column = before ? *last : 0};
    if (severity ? !rest.starts_with(": ") : !rest.starts_with("  ")) continue;
    // Without a severity it is as in "a.cpp:3:1:   required from here".
    found.message = base::trim(rest.substr(1));
    take_warning_name(found);
    return found;
  }
  return std::nullopt;
}

std::optional<Diagnostic> parse_nvidia_tool(std::string_view line) {
  const auto program = base::leading_word(line);
  if (program != "ptxas" && program != "nvlink" && program != "nvcc" && program != "nvrtc" &&
      program != "fatbinary")
    return std::nullopt;
  Diagnostic found{.tool = program == "nvlink" ? Tool::Linker : Tool::Driver};
  if (program == "ptxas") found.tool = Tool::Ptxas;
  auto rest = base::trim(line.substr(std::min(program.size() + 1, line.size())));
  // As in: ptxas a.ptx, line 30; error   : text
  if (const auto mark = rest.find(", line "), end = rest.find("; ", mark); end != kNotFound) {
    found.file = rest.substr(0, mark);
    found.line = base::to_integer(rest.substr(mark + 7, end - mark - 7)).value_or(0);
    rest.remove_prefix(end + 2);
  }
  const auto severity = take_severity(rest);
  rest = base::trim(rest);
  if (!severity || !rest.starts_with(':')) return std::nullopt;
  found.severity = *severity;
  found.message = base::trim(rest.substr(1));
  return found;
}

std::optional<Diagnostic> parse_linker(std::string_view line) {
  const auto joint = line.find(": ");
  if (joint == kNotFound) return std::nullopt;
  // GNU ld puts no space before the name of what it takes for a script.
  if (const auto own = line.find("ld:");
      own + 2 < joint && own != kNotFound && line.ends_with("linker script"))
    return Diagnostic{.tool = Tool::Linker, .message = std::string(line.substr(own + 3))};
  const auto program = base::file_name(line.substr(0, joint));
  auto rest = line.substr(joint + 2);
  // The scripts that Debian has in place of nvcc's gcc.
  if (program == "ERROR") return Diagnostic{.tool = Tool::Driver, .message = std::string(rest)};
  // GNU ld gives no severity, and begins some lines with the object instead of its own name.
  const bool links = program == "mold" || program.starts_with("ld") || program.ends_with("-ld") ||
                     program == "lld-link" || base::contains(rest, "undefined reference to ") ||
                     rest.starts_with("multiple definition of ") ||
                     rest.starts_with("file not recognized: ");
  const auto severity = take_severity(rest);
  if (severity && !rest.starts_with(": ")) return std::nullopt;
  if (!links && !severity) return std::nullopt;
  return Diagnostic{.tool = links ? Tool::Linker : Tool::Driver,
                    .severity = severity.value_or(Severity::Error),
                    .message = std::string(rest.substr(severity ? 2 : 0))};
}

}  // namespace nvcc_guard::diag
