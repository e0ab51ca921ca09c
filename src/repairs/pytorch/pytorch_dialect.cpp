// Only some of PyTorch's headers say which dialect they need. The others fail with a hundred
// thousand lines, after minutes.
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

// PyTorch's core has not compiled below this since it began to ask for it.
constexpr std::string_view kHopelessBelow = "17";

// With two digits, which sort. Compilers take C++17 unless they are told otherwise.
std::string dialect_in(const Strings& arguments) {
  static const std::map<std::string, std::string> kOtherNames{
      {"98", "03"}, {"0x", "11"}, {"1y", "14"}, {"1z", "17"}, {"2a", "20"}};
  std::string dialect = "17";
  for (const auto& word : arguments) {
    const auto plusses = word.find("++");
    if ((word.starts_with("-std=") || word.starts_with("--std=")) && plusses != kNotFound)
      dialect = word.substr(plusses + 2);
  }
  return kOtherNames.contains(dialect) ? kOtherNames.at(dialect) : dialect;
}

// Adds the rule whose words are in ATen/ATen.h, if the command asks for less.
void raise_dialect(const repair::Repair& repair, repair::Review& review) {
  const auto& context = review.context;
  const auto header = base::read_file(base::join_path(context.pytorch_folder(), "ATen/ATen.h"));
  for (const auto& rule : repair.rules) {
    if (header && base::contains(*header, rule.trigger.says.front()) &&
        dialect_in(context.arguments) < rule.action.dialect)
      review.add({&rule});
  }
}

class PytorchDialect : public repair::Hook {
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    if (dialect_in(review.context.arguments) >= kHopelessBelow) return;
    const auto* source = review.pytorch_source();
    if (source != nullptr && source->uses_pytorch("/c10/core/TensorImpl.h"))
      raise_dialect(repair, review);
  }

  void give_way(const repair::Repair& repair, const repair::CompileFailure& failure,
                repair::Review& review) const override {
    const auto* source = review.context.allows(repair) ? review.pytorch_source() : nullptr;
    const auto is_pytorchs = [&](const diag::Diagnostic& one) {
      return one.severity == diag::Severity::Error && source->is_pytorch(one.file);
    };
    if (source != nullptr && base::any_of(failure.diagnostics, is_pytorchs))
      raise_dialect(repair, review);
  }
};

}  // namespace

const repair::Hook& pytorch_dialect_hook() {
  static const PytorchDialect kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
