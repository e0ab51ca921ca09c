// A frontend whose compiler is a function, so that the loop and the repairs need no toolkit.
#pragma once

#include "nvcc_guard/repair/actions.hpp"
#include "nvcc_guard/repair/loop.hpp"
#include "nvcc_guard/repairs/registry.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {

class ScriptedFrontend : public repair::Frontend {
 public:
  // From the edited text and the number of the attempt, from 0, to the compiler's errors.
  using Compiler = std::function<std::string(const std::string& text, int attempt)>;

  static constexpr std::string_view kToolkit =
      "# 1 \"/cuda/driver_types.h\"\nint cudaDeviceReset(); int cudaDeviceSynchronize();\n"
      "# 1 \"/cuda/cub/a.cuh\"\nstruct DeviceReduce;\n";
  static constexpr std::string_view kMarker = "# 1 \"a.cu\"\n";

  ScriptedFrontend(const std::string& code, Compiler compiler)
      : original_(std::string(kToolkit).append(kMarker).append(code)),
        compiler_(std::move(compiler)) {
    toolkit.include_folders = {"/cuda"};
  }
  // The compiler says this once, and is then content.
  ScriptedFrontend(const std::string& code, const std::string& errors)
      : ScriptedFrontend(code, [errors](const std::string& /*text*/, int attempt) {
          return attempt == 0 ? errors : "";
        }) {}

  repair::Outcome run() { return repair::compile_with_repairs(*this, context); }
  // The program's code after the last attempt's edits.
  std::string code() const { return text.substr(text.find(kMarker) + kMarker.size()); }

  bool compile(const repair::RepairSet& repairs, repair::Reviewer& reviewer) override {
    text = repair::edit_text(original_, repairs, context);
    sources_.emplace(Strings{""}, repair::Sources::Readers{[this](const std::string& /*pipeline*/) {
                       return text;
                     }},
                     context.folders());
    const auto errors = compiler_(text, attempts++);
    if (!errors.empty())
      reviewer.failed({repair::Stage::Parse, "", diag::parse(errors)}, *sources_);
    return errors.empty();
  }
  repair::Sources& sources() override { return *sources_; }

  toolkit::Toolkit toolkit = toolkit::Toolkit::from_catalogue({13, 0});
  policy::Settings settings;
  repair::RepairContext context{repairs::registry(), toolkit, settings, "/shims"};
  std::string text;
  int attempts = 0;

 private:
  std::string original_;
  Compiler compiler_;
  std::optional<repair::Sources> sources_;
};

// As in "repair subject value".
inline Strings fixes_in(const repair::Outcome& outcome) {
  Strings all;
  for (const auto& fix : outcome.repairs.fixes)
    base::add_unique(
        all, std::string(base::trim(base::join(
                 {fix.repair().name, fix.subject, fix.value + fix.rule->action.include}, " "))));
  return all;
}

}  // namespace nvcc_guard::test
