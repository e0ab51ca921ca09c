#include "program.hpp"

namespace nvcc_guard::nvrtc {

std::string_view without_nulls(std::string_view text) { return text.substr(0, text.find('\0')); }

std::string& Outputs::part(std::string_view name) {
  if (name == "PTX") return ptx;
  if (name == "CUBIN") return cubin;
  if (name == "OptiXIR") return optix;
  return name == "ProgramLog" ? log : lto;
}

Program::Program(const Call& creation, void* handle, Source text)
    : source(std::move(text)),
      library_(creation.library),
      lookup_(creation.lookup),
      library_path_(creation.library_path),
      handle_(handle) {}

template <class... Parameters>
int Program::call(const std::string& name, Parameters... parameters) const {
  void* function = lookup_(library_, name.c_str());
  if (function == nullptr) return kInvalidInput;
  return reinterpret_cast<int (*)(Parameters...)>(function)(parameters...);
}

Outputs Program::compile(const Strings& options) const {
  std::vector<const char*> words;
  for (const auto& option : options) words.push_back(option.c_str());
  Outputs result{
      call("nvrtcCompileProgram", handle_, static_cast<int>(words.size()), words.data())};
  for (const std::string name : {"ProgramLog", "PTX", "CUBIN", "NVVM", "LTOIR", "OptiXIR"}) {
    std::size_t size = 0;
    if (call("nvrtcGet" + name + "Size", handle_, &size) != kSuccess || size == 0) continue;
    auto& part = result.part(name);
    part.assign(size, '\0');
    call("nvrtcGet" + name, handle_, part.data());
  }
  for (const auto& expression : source.name_expressions) {
    const char* lowered = nullptr;
    call("nvrtcGetLoweredName", handle_, expression.c_str(), &lowered);
    result.lowered_names.emplace_back(lowered == nullptr ? "" : lowered);
  }
  return result;
}

toolkit::Toolkit Program::describe_library() const {
  arch::Version version;
  call("nvrtcVersion", &version.major, &version.minor);
  if (arch::supported_by(version).empty()) throw base::Error("this NVRTC reports no known release");
  auto toolkit = toolkit::Toolkit::from_catalogue(version);
  // It can be asked from 11.2 on, and does not list the names with a suffix.
  int count = 0;
  if (call("nvrtcGetNumSupportedArchs", &count) != kSuccess || count <= 0) return toolkit;
  std::vector<int> listed(static_cast<std::size_t>(count));
  call("nvrtcGetSupportedArchs", listed.data());
  auto& known = toolkit.architectures;
  std::erase_if(known, [&](arch::Arch one) { return !base::has(listed, one.capability); });
  for (const int capability : listed) {
    base::add_unique(known, {capability});
    if (arch::find_entry(capability) != nullptr) continue;
    base::append(known, {{capability, arch::Suffix::Family}, {capability, arch::Suffix::Specific}});
  }
  std::sort(known.begin(), known.end());
  return toolkit;
}

}  // namespace nvcc_guard::nvrtc
