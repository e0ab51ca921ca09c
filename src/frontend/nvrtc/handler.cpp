#include "nvcc_guard/frontend/nvrtc/handler.hpp"

#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include <atomic>
#include "cached_compile.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/intercept/shadow.hpp"

namespace nvcc_guard::nvrtc {
namespace {

// The lock is held only for the table. NVRTC itself leaves each program to one thread at a time.
class Programs {
 public:
  // Never destroyed, since other threads may compile while the process ends.
  static Programs& all() {
    static auto* const kAll = new Programs;
    return *kAll;
  }

  void set(void* handle, std::shared_ptr<Program> program) {
    const std::lock_guard lock(mutex_);
    programs_.erase(handle);
    if (program) programs_[handle] = std::move(program);
  }

  std::shared_ptr<Program> find(void* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = programs_.find(handle);
    return found == programs_.end() ? nullptr : found->second;
  }

 private:
  std::mutex mutex_;
  std::map<void*, std::shared_ptr<Program>> programs_;
};

const ProcessContext& process_context(const Call& call) {
  static const auto* const kContext = [&] {
    base::set_own_program(call.guard_program);
    auto environment = base::Environment::current();
    intercept::remove_interception(environment);
    auto settings = config::load_settings(environment);
    config::start_log(settings, {"NVRTC", call.library_path});
    // Starting the driver here would break a program that forks later, so `run` has asked it.
    auto machine = toolkit::machine_passed_on(environment);
    if (settings.gpus) machine.gpus = *settings.gpus;
    return new ProcessContext{std::move(settings), std::move(environment), std::move(machine)};
  }();
  return *kContext;
}

int as_count(void* argument) { return static_cast<int>(reinterpret_cast<std::intptr_t>(argument)); }

// Throws Error for a null, which NVRTC has its own answer to.
Strings texts_at(void* list, int count) {
  const auto* const* texts = static_cast<const char* const*>(list);
  Strings all;
  for (int index = 0; index < count; ++index) {
    if (texts == nullptr || texts[index] == nullptr)
      throw base::Error("the program passed a null pointer");
    all.emplace_back(texts[index]);
  }
  return all;
}

void note_creation(const Call& call) {
  const auto [handle, text, name, count, headers, header_names] = call.arguments;
  const auto* given = static_cast<const char*>(name);
  Source source{static_cast<const char*>(text),
                given == nullptr || *given == '\0' ? "default_program" : given,
                texts_at(headers, as_count(count)), texts_at(header_names, as_count(count))};
  void* made = *static_cast<void**>(handle);
  Programs::all().set(made, std::make_shared<Program>(call, made, std::move(source)));
}

// From the outputs that we hold, as in nvrtcGetPTXSize and nvrtcGetPTX.
int answer(const Call& call, Outputs& outputs, const Strings& expressions) {
  const auto name = std::string_view(call.name).substr(std::strlen("nvrtcGet"));
  void* out = call.arguments[1];
  if (name == "LoweredName") {
    if (outputs.status != kSuccess || out == nullptr || call.arguments[2] == nullptr)
      return call.forward();
    const auto found =
        std::find(expressions.begin(), expressions.end(), static_cast<const char*>(out));
    if (found == expressions.end()) return kUnknownName;
    *static_cast<const char**>(call.arguments[2]) =
        outputs.lowered_names.at(static_cast<std::size_t>(found - expressions.begin())).c_str();
    return kSuccess;
  }
  if (out == nullptr) return call.forward();
  if (name.ends_with("Size")) {
    *static_cast<std::size_t*>(out) = outputs.part(name.substr(0, name.rfind('S'))).size();
  } else {
    outputs.part(name).copy(static_cast<char*>(out), kNotFound);
  }
  return kSuccess;
}

// `forwarded` is set once the real function has had a call that must not be made twice.
int carry_out(const Call& call, std::optional<int>& forwarded) {
  const std::string_view name = call.name;
  void* first = call.arguments[0];
  if (name == "nvrtcCreateProgram") {
    if (forwarded.emplace(call.forward()) == kSuccess) note_creation(call);
    return *forwarded;
  }
  if (name == "nvrtcDestroyProgram" && first != nullptr)
    Programs::all().set(*static_cast<void**>(first), nullptr);
  const auto program = Programs::all().find(first);
  if (!program || name == "nvrtcDestroyProgram") return call.forward();
  if (name == "nvrtcAddNameExpression") {
    if (program->outputs) return kTooLateForNames;
    if (forwarded.emplace(call.forward()) == kSuccess)
      program->source.name_expressions.emplace_back(static_cast<const char*>(call.arguments[1]));
    return *forwarded;
  }
  if (name == "nvrtcSetFlowCallback") {
    if (forwarded.emplace(call.forward()) == kSuccess)
      program->flow_callback = {reinterpret_cast<int (*)(void*, void*)>(call.arguments[1]),
                                call.arguments[2]};
    return *forwarded;
  }
  if (name != "nvrtcCompileProgram")
    return program->outputs ? answer(call, *program->outputs, program->source.name_expressions)
                            : call.forward();
  program->outputs.reset();
  const auto& process = process_context(call);
  if (process.settings.disable || as_count(call.arguments[1]) < 0) return call.forward();
  const Options options(texts_at(call.arguments[2], as_count(call.arguments[1])));
  return program->outputs.emplace(cached_compile(*program, options, process)).status;
}

}  // namespace

int handle(const Call& call) noexcept {
  std::optional<int> forwarded;
  try {
    return carry_out(call, forwarded);
  } catch (const std::exception& error) {
    static std::atomic<bool> said;
    for (const char* part :
         {"nvcc-guard: warning: NVRTC is left to itself: ", error.what(), "\n"}) {
      if (!said) base::print(base::Stream::Errors, part);
    }
    said = true;
  }
  return forwarded ? *forwarded : call.forward();
}

}  // namespace nvcc_guard::nvrtc
