// After `using namespace thrust`, cub and cuda name Thrust's own namespaces as well. Only the code
// that nvcc generates is edited.
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

class ThrustNamespace : public repair::Hook {
  void edit_stub(const repair::Use& use, std::string& stub) const override {
    for (const auto& name : use.repair.rules.front().trigger.subjects) {
      for (auto at = base::find_word(stub, name); at != kNotFound;
           at = base::find_word(stub, name, at + 4)) {
        if (at > 0 && stub[at - 1] != ':' && stub.compare(at + name.size(), 2, "::") == 0)
          stub.insert(at, " ::");
      }
    }
  }
};

}  // namespace

const repair::Hook& thrust_namespace_hook() {
  static const ThrustNamespace kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
