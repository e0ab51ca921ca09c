#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/cmdline/invocation.hpp"

namespace nvcc_guard::cmdline {
namespace {

std::string default_product(const Invocation& invocation) {
  if (invocation.phase() == Phase::DeviceLink) return "a_dlink" + std::string(base::kObjectEnding);
  const std::string stem(base::stem(invocation.inputs().front()));
  for (const auto* kind : {"ptx", "optix-ir", "ltoir", "cubin", "fatbin"}) {
    if (invocation.has(kind)) return stem + '.' + base::replace_all(kind, "-", "");
  }
  return stem + std::string(base::kObjectEnding);
}

}  // namespace

Strings Invocation::outputs() const {
  const auto given = last("output-file");
  const auto rule = last("dependency-output");
  if (phase() == Phase::Dependencies)
    return rule || given ? Strings{rule ? *rule : *given} : Strings{};
  auto product = given.value_or(default_product(*this));
  if (const auto folder = last("output-directory"); folder && !given)
    product = *folder + '/' + product;
  if (!has("generate-dependencies-with-compile") &&
      !has("generate-nonsystem-dependencies-with-compile"))
    return {product};
  return {rule.value_or(product.substr(0, product.size() - base::extension(product).size()) + ".d"),
          product};
}

}  // namespace nvcc_guard::cmdline
