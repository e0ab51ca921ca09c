// Repairs of a C, C++ or CUDA source. They are chosen from a compiler's errors, and carried out
// through the preprocessor's arguments and by edits to its output. So they are the same for files
// that nvcc compiles and for those that go straight to the host compiler.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "nvcc_guard/compat/diagnostics.hpp"
#include "nvcc_guard/plan/preprocessed.hpp"
#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::compat {

// By name (db/repairs.table), with the things that each acts on.
using Repairs = std::map<std::string, std::set<std::string>, std::less<>>;

// Among Repairs, but not announced: macros of the source that are defined ahead of our includes.
constexpr std::string_view kEarlyMacros = "early-macros";

enum class Language { C, Cxx, Cuda };

struct Surroundings {
  const toolkit::Toolkit& toolkit;
  const policy::Settings& settings;
  std::string shim_folder;
  Language language = Language::Cuda;
};

// A compile that failed.
struct Evidence {
  Diagnostics diagnostics;
  // The preprocessor's, before any repair.
  Strings arguments;
  // Its output, which is asked for only if need be. Empty if it failed.
  std::function<const std::string&()> text;
  // The same under -dD.
  std::function<std::string()> text_with_macros{};
};

// Adds the repairs that the evidence calls for.
void choose_repairs(Repairs& repairs, const Evidence& evidence, const Surroundings& surroundings);

// Whether an object calls a function that this toolkit may lack. C lets that compile.
bool calls_removed_function(std::string_view object);

// Changes the arguments of the host compiler, as a preprocessor, and as a compiler too.
void mend_preprocessor_arguments(Strings& arguments, const Repairs& repairs,
                                 const Surroundings& surroundings);
void mend_dialect(Strings& arguments, const Repairs& repairs, Language language);
// As in "17"; empty if the repairs leave it alone.
std::string dialect_of(const Repairs& repairs);

std::string mend_text(std::string text, const Repairs& repairs, const Surroundings& surroundings);

// The stub that cicc writes for the host, as the repairs want it.
std::string mend_stub(std::string stub, const Repairs& repairs);

// Warnings about an old program's text that compiles, and may have changed its meaning.
policy::Findings doubts_about(const std::string& text, const Repairs& repairs,
                              const Surroundings& surroundings);

policy::Findings describe(const Repairs& repairs);

// The folders of the toolkit's headers and of our shims, as these regions spell them.
Strings foreign_folders(const std::vector<plan::Region>& regions, const Surroundings& surroundings);

}  // namespace nvcc_guard::compat
