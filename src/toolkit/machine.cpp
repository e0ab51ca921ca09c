#include "nvcc_guard/toolkit/machine.hpp"

#include "memo.hpp"

namespace nvcc_guard::toolkit {
namespace {

constexpr std::string_view kMachineVariable = "_NVCC_GUARD_MACHINE";

// From the driver API's reference. Every call returns 0 on success.
constexpr int kCapabilityMajor = 75;
constexpr int kCapabilityMinor = 76;

template <class... Parameters>
bool call_driver(const char* name, Parameters... parameters) {
  void* function = base::load_function(base::kIsWindows ? "nvcuda.dll" : "libcuda.so.1", name);
  return function != nullptr &&
         reinterpret_cast<int (*)(Parameters...)>(function)(parameters...) == 0;
}

Machine ask_driver() {
  Machine machine;
  int count = 0;
  if (!call_driver("cuInit", 0U) || !call_driver("cuDeviceGetCount", &count)) return machine;
  for (int index = 0; index < count; ++index) {
    int device = 0;
    int major = 0;
    int minor = 0;
    if (call_driver("cuDeviceGet", &device, index) &&
        call_driver("cuDeviceGetAttribute", &major, kCapabilityMajor, device) &&
        call_driver("cuDeviceGetAttribute", &minor, kCapabilityMinor, device)) {
      base::add_unique(machine.gpus, 10 * major + minor);
    }
  }
  std::sort(machine.gpus.begin(), machine.gpus.end());
  if (int version = 0; call_driver("cuDriverGetVersion", &version)) {
    machine.driver = arch::Version{version / 1000, version % 1000 / 10};
  }
  return machine;
}

// Containers on one host see different ones. /dev/dxg is WSL's.
Strings gpu_devices() {
  if (!base::status("/dev/nvidiactl") && !base::status("/dev/dxg")) return {};
  auto names = base::list_folder("/dev");
  std::erase_if(names, [](const std::string& name) {
    return name != "dxg" && !(name.starts_with("nvidia") && base::is_digit(name.back()));
  });
  return names;
}

}  // namespace

Machine detect_machine(const base::Environment& environment, const std::string& memo_folder) {
  const auto devices = gpu_devices();
  base::Hasher question;
  question.add("machine").add(base::boot_id()).add(devices);
  question.add(base::encode(base::read_file("/proc/driver/nvidia/version")));
  const auto visible = environment.find("CUDA_VISIBLE_DEVICES");
  question.add(visible.value_or("all")).add(environment.get("LD_LIBRARY_PATH"));
  const Memo memo(memo_folder, question);
  if (auto remembered = memo.read<Machine>()) return *remembered;
  auto machine = ask_driver();
  // Devices that gave no answer may only have been busy.
  if (!machine.gpus.empty() || devices.empty() || visible) memo.write(machine);
  return machine;
}

void pass_machine_on(const Machine& machine, base::Environment& environment) {
  auto text = machine.driver ? machine.driver->text() : "-";
  for (const auto gpu : machine.gpus) text += ' ' + std::to_string(gpu);
  environment.set(kMachineVariable, text);
}

Machine machine_passed_on(const base::Environment& environment) {
  Machine machine;
  for (const auto& word : base::split(environment.get(kMachineVariable), " ")) {
    if (const auto gpu = base::to_integer(word)) {
      machine.gpus.push_back(static_cast<arch::Capability>(*gpu));
    } else {
      machine.driver = arch::Version::parse(word);
    }
  }
  return machine;
}

}  // namespace nvcc_guard::toolkit
