#include "nvcc_guard/rewrite/ptx.hpp"

#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::rewrite {
namespace {

constexpr std::array<std::string_view, 8> kModes{"up",  "down", "bfly", "idx",
                                                 "any", "all",  "uni",  "ballot"};

// Where the opcodes begin, in order.
std::vector<std::size_t> maskless_opcodes(std::string_view text) {
  std::vector<std::size_t> found;
  for (const std::string_view name : {"shfl.", "vote."}) {
    for (auto at = base::find(text, name); at != kNotFound; at = base::find(text, name, at + 1)) {
      // In a C++ string, the opcode may follow \n or \t.
      const bool inside_name =
          at > 0 && base::is_identifier_char(text[at - 1]) && !(at > 1 && text[at - 2] == '\\');
      auto end = at;
      while (end < text.size() && (base::is_identifier_char(text[end]) || text[end] == '.')) ++end;
      // .sync may stand anywhere: CUB writes vote.ballot.sync.b32.
      const auto parts = base::split(text.substr(at, end - at), ".");
      const bool has_mode =
          base::any_of(parts, [](const auto& part) { return base::has(kModes, part); });
      if (!inside_name && parts.size() == 3 && has_mode && !base::has(parts, "sync")) {
        found.push_back(at);
      }
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

// Where the guard of the instruction at `opcode` begins, as in "@!p shfl"; or `opcode`.
std::size_t start_of_instruction(std::string_view code, std::size_t opcode) {
  const auto before = code.substr(0, opcode).find_last_of(";{}:@");
  return before != kNotFound && code[before] == '@' ? before : opcode;
}

}  // namespace

std::string without_comments(std::string_view ptx) {
  std::string code(ptx);
  for (auto at = code.find_first_of("/\""); at != kNotFound; at = code.find_first_of("/\"", at)) {
    std::size_t end = at + 1;
    if (code[at] == '"') {
      end = std::min(code.find_first_of("\"\n", at + 1), code.size() - 1) + 1;
    } else if (code.compare(at, 2, "//") == 0) {
      end = std::min(code.find('\n', at), code.size());
    } else if (code.compare(at, 2, "/*") == 0) {
      end = std::min(code.find("*/", at + 2), code.size() - 2) + 2;
    } else {
      ++at;
    }
    for (; at < end; ++at) code[at] = code[at] == '\n' ? '\n' : ' ';
  }
  return code;
}

bool has_maskless_opcode(std::string_view text) { return !maskless_opcodes(text).empty(); }

std::string synchronise(std::string_view ptx) {
  constexpr std::string_view kMask = "nvcc_guard_lanes";
  constexpr std::size_t kNameSize = 4;
  const auto blanked = without_comments(ptx);
  const std::string_view code = blanked;
  std::string result;
  std::size_t copied = 0;
  for (const auto opcode : maskless_opcodes(code)) {
    const auto start = start_of_instruction(code, opcode);
    const auto end = code.find(';', opcode);
    if (start < copied || end == kNotFound) continue;
    result += ptx.substr(copied, start - copied);
    result += base::format("{{ .reg .b32 {0}; activemask.b32 {0}; ", kMask);
    // Lanes that the guard turns off must not be waited for.
    if (start != opcode) {
      const auto guard = base::trim(code.substr(start + 1, opcode - start - 1));
      result += base::format("vote.sync.ballot.b32 {0}, {1}, {0}; ", kMask, guard);
    }
    result += base::format("{}.sync{}, {}; }}", code.substr(start, opcode + kNameSize - start),
                           code.substr(opcode + kNameSize, end - opcode - kNameSize), kMask);
    copied = end + 1;
  }
  return result.append(ptx.substr(copied));
}

std::string with_target(std::string_view ptx, arch::Capability capability) {
  constexpr std::string_view kDirective = "\n.target sm_";
  const auto at = ptx.find(kDirective);
  if (at == kNotFound) return std::string(ptx);
  const auto start = at + kDirective.size();
  // ", debug" may follow.
  const auto end = std::min(ptx.find_first_of(", \r\n", start), ptx.size());
  return base::format("{}{}{}", ptx.substr(0, start), capability, ptx.substr(end));
}

Strings source_files(std::string_view ptx) {
  Strings files;
  for (auto at = base::find(ptx, ".file"); at != kNotFound; at = base::find(ptx, ".file", at + 1)) {
    auto rest = ptx.substr(at);
    const auto quoted = base::split(base::take_line(rest), "\"");
    if (quoted.size() > 1) files.push_back(quoted[1]);
  }
  return files;
}

}  // namespace nvcc_guard::rewrite
