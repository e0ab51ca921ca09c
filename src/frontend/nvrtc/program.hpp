// One nvrtcProgram, and the real NVRTC that made it.
#pragma once

#include "nvcc_guard/frontend/nvrtc/hook.hpp"
#include "nvcc_guard/toolkit/toolkit.hpp"

namespace nvcc_guard::nvrtc {

// Of nvrtcResult.
constexpr int kSuccess = 0;
constexpr int kInvalidInput = 3;
constexpr int kCompilationFailed = 6;
constexpr int kTooLateForNames = 8;
constexpr int kUnknownName = 10;

// What a compile leaves. Each text is as NVRTC gives it, with any null at its end.
struct Outputs {
  int status = kSuccess;
  std::string log{};
  std::string ptx{};
  std::string cubin{};
  std::string lto{};
  std::string optix{};
  Strings lowered_names{};

  // By the middle of its getter's name, as in "PTX".
  std::string& part(std::string_view name);

  NVCC_GUARD_FIELDS(status, log, ptx, cubin, lto, optix, lowered_names)
};

struct Source {
  std::string text;
  std::string name;
  Strings header_texts{};
  Strings header_names{};
  Strings name_expressions{};

  NVCC_GUARD_FIELDS(text, name, header_texts, header_names, name_expressions)
};

// By which a program may cancel a compile.
struct FlowCallback {
  int (*function)(void* payload, void* reserved) = nullptr;
  void* payload = nullptr;

  bool cancels() const { return function != nullptr && function(payload, nullptr) == 1; }
};

class Program {
 public:
  Program(const Call& creation, void* handle, Source text);

  // NVRTC lets a program be compiled again.
  Outputs compile(const Strings& options) const;
  // Its targets and its release, as a toolkit's.
  toolkit::Toolkit describe_library() const;
  bool gives_cubins() const { return lookup_(library_, "nvrtcGetCUBIN") != nullptr; }
  const std::string& library_path() const { return library_path_; }

  Source source;
  FlowCallback flow_callback;
  // Set while we answer for the last compile.
  std::optional<Outputs> outputs;

 private:
  template <class... Parameters>
  int call(const std::string& name, Parameters... parameters) const;

  void* library_;
  void* (*lookup_)(void*, const char*);
  std::string library_path_;
  void* handle_;
};

std::string_view without_nulls(std::string_view text);

}  // namespace nvcc_guard::nvrtc
