// NPP's calls without _Ctx, and those that gave a size as an int. There are thousands, so each one
// that the program uses is written from its twin's declaration in the installed headers.
#include <set>
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

using repair::Input;
using repair::kShimPrefix;
using rewrite::Tokens;

// Its headers still declare many of the calls that its libraries have lost.
constexpr arch::Version kWithoutGlobalStream{13, 0};
constexpr std::string_view kTwin = "_Ctx";
// The one call that has kept its plain form, and lost its twin.
constexpr std::string_view kOnHost = "nppiEvenLevelsHost_32s";

struct Parameter {
  std::string declaration;
  std::string name;

  bool takes_size() const {
    return declaration.starts_with("size_t") && base::contains(declaration, "*");
  }
};

struct Function {
  std::string name;
  std::vector<Parameter> parameters;
  // The end of the declaration that it is written from.
  std::string_view semicolon;
  // Set where it must be written, to the name in a declaration that is in the way, or else to "".
  std::optional<std::string_view> lost;

  std::size_t size_parameter() const {
    const auto found = std::find_if(parameters.begin(), parameters.end(),
                                    [](const Parameter& one) { return one.takes_size(); });
    return static_cast<std::size_t>(found - parameters.begin());
  }
  bool gives_size() const { return size_parameter() < parameters.size(); }
};

class Headers {
 public:
  Headers(const rewrite::Source& source, const repair::RepairContext& context)
      : tokens_(source.regions(),
                [&](const plan::Region& region) {
                  return base::file_name(region.file).starts_with("npp") &&
                         source.owner_of(region.file) == rewrite::Owner::Toolkit;
                }),
        has_global_stream_(context.toolkit.version < kWithoutGlobalStream ||
                           !tokens_.named("nppGetStream").empty()) {}

  std::optional<Function> function(std::string_view name) const {
    const auto own = declaration_of(name);
    const auto twin = declaration_of(std::string(name).append(kTwin));
    const bool is_lost =
        twin != Tokens::kNone && name != kOnHost && (own == Tokens::kNone || !has_global_stream_);
    const auto at = is_lost ? twin : own;
    if (at == Tokens::kNone) return std::nullopt;
    Function found{std::string(name), {}, tokens_[tokens_.partner(at + 1) + 1], {}};
    const auto separators = tokens_.separators(at + 1);
    for (std::size_t index = 1; index + (is_lost ? 1 : 0) < separators.size(); ++index) {
      auto last = separators[index] - 1;
      while (tokens_[last] == "]") last = tokens_.partner(last) - 1;
      found.parameters.push_back({tokens_.spelling(separators[index - 1] + 1, separators[index]),
                                  std::string(tokens_[last])});
    }
    if (is_lost) found.lost = tokens_[own];
    return found;
  }

 private:
  std::size_t declaration_of(std::string_view name) const {
    for (const auto at : tokens_.named(name)) {
      if (tokens_[at - 1] == "NppStatus" && tokens_[at + 1] == "(" &&
          tokens_[tokens_.partner(at + 1) + 1] == ";")
        return at;
    }
    return Tokens::kNone;
  }

  Tokens tokens_;
  bool has_global_stream_;
};

// Those that the program uses, and has not declared for itself.
std::vector<Function> used_functions(const rewrite::Source& source,
                                     const repair::RepairContext& context) {
  const auto& tokens = source.program();
  std::set<std::string_view> names;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].starts_with("npp") && !names.contains(tokens[at]) &&
        rewrite::means_nothing_own(tokens, at))
      names.insert(tokens[at]);
  }
  std::vector<Function> functions;
  const Headers headers(source, context);
  for (const auto name : names) {
    if (auto function = headers.function(name)) functions.push_back(std::move(*function));
  }
  return functions;
}

// In C++, a template's argument may need external linkage.
std::string definition(Input input, std::string_view name, const Strings& parameters,
                       std::string_view body) {
  const auto text =
      base::format("NppStatus {}({}) {{ {} }}", name, base::join(parameters, ", "), body);
  return input == Input::C ? " static __inline " + text : " extern \"C++\" { inline " + text + " }";
}

std::string with_global_stream(const Function& function, Input input) {
  Strings declarations;
  Strings arguments;
  for (const auto& parameter : function.parameters) {
    declarations.push_back(parameter.declaration);
    arguments.push_back(parameter.name);
  }
  arguments.emplace_back("__context");
  return definition(
      input, function.name, declarations,
      base::format(
          "NppStreamContext __context; const NppStatus __status = nppGetStreamContext(&__context); "
          "return __status ? __status : {}{}({});",
          function.name, kTwin, base::join(arguments, ", ")));
}

// C has no overloads.
std::string name_with_int(const Function& function, Input input) {
  return input == Input::C ? base::format("{}int_{}", kShimPrefix, function.name) : function.name;
}

std::string with_int(const Function& function, Input input) {
  Strings declarations;
  Strings arguments;
  const auto& result = function.parameters.at(function.size_parameter()).name;
  for (const auto& parameter : function.parameters) {
    declarations.push_back(base::replace_all(parameter.declaration, "size_t", "int"));
    arguments.push_back(parameter.name == result ? result + " ? &__size : (size_t*)0"
                                                 : parameter.name);
  }
  return definition(input, name_with_int(function, input), declarations,
                    base::format("size_t __size = 0; const NppStatus __status = {0}({1}); if "
                                 "(__size > 0x7fffffff) return NPP_SIZE_ERROR; "
                                 "if ({2}) *{2} = (int)__size; return __status;",
                                 function.name, base::join(arguments, ", "), result));
}

void choose_by_size(const Function& function, const Tokens& tokens, rewrite::Edits& edits) {
  for (const auto at : tokens.named(function.name)) {
    const auto separators = tokens.separators(at + 1);
    if (separators.size() != function.parameters.size() + 1 ||
        !rewrite::means_nothing_own(tokens, at))
      continue;
    const auto place = function.size_parameter();
    edits.replace(tokens[at],
                  base::format("__builtin_choose_expr(sizeof *({}) == sizeof(int), {}, {})",
                               tokens.spelling(separators[place] + 1, separators[place + 1]),
                               name_with_int(function, Input::C), function.name));
  }
}

class NppCalls : public repair::Hook {
  // No diagnostic would show a call that is declared and then does not link.
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    const auto* source = review.source_with("npp");
    if (source == nullptr || !source->uses_toolkit("/nppdefs.h") || review.context.is_probe) return;
    for (const auto& function : used_functions(*source, review.context)) {
      if (function.lost) review.add({&repair.rules.front(), function.name});
      if (function.name.starts_with(kOnHost) && function.name.ends_with(kTwin) &&
          review.context.toolkit.version >= kWithoutGlobalStream)
        review.add({&repair.rules.at(1), function.name});
    }
  }

  void match(const repair::Match& match) const override {
    if (match.diagnostic.kind != diag::Kind::BadCall) return match.accept();
    const auto function = Headers(match.source(), match.context()).function(match.name);
    if (function && function->gives_size()) match.accept();
  }

  void edit_text(const repair::Use& use, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto input = use.context.input;
    for (const auto& function : used_functions(source, use.context)) {
      auto text = function.lost ? with_global_stream(function, input) : "";
      if (function.gives_size()) text += with_int(function, input);
      if (function.gives_size() && input == Input::C)
        choose_by_size(function, source.program(), edits);
      if (!function.lost.value_or("").empty())
        edits.insert_before(*function.lost, base::format("{}hidden_", kShimPrefix));
      if (!text.empty()) edits.insert_after(function.semicolon, text);
    }
  }
};

}  // namespace

const repair::Hook& npp_calls_hook() {
  static const NppCalls kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
