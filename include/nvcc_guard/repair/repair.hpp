// One repair, as its record in db/repairs describes it. docs/contributing.md has each key.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "nvcc_guard/arch/arch.hpp"
#include "nvcc_guard/diag/diagnostic.hpp"
#include "nvcc_guard/policy/finding.hpp"
#include "nvcc_guard/rewrite/source.hpp"
#include "nvcc_guard/rewrite/spelling.hpp"

namespace nvcc_guard::repair {

class Hook;
struct Repair;

// What a frontend gives its tool. Cuda is a .cu file under nvcc, and ClangCuda one under clang.
enum class Input { C, Cxx, Cuda, Nvrtc, Link, CMake, Fatbinary, ClangCuda };

// Which commands of a host compiler are ours to repair: those that use a toolkit, all of a project
// that has CUDA sources, or any, since the diagnostic itself is about CUDA.
enum class Reach { Toolkit, Project, Any };

// Each list that is not empty must have one item that fits.
struct Trigger {
  std::vector<Input> inputs;
  std::vector<diag::Kind> kinds;
  // Whole names. A trailing * stands for any ending.
  Strings subjects;
  // Of the subject. Without any, it must be a global name.
  Strings scopes;
  // Patterns for the diagnostic's message, and for that with its notes and source lines.
  Strings says;
  Strings excerpt;
  // Set where it matters whether the diagnostic is a warning that the command makes an error.
  std::optional<bool> promoted;
  bool on_warning = false;
  // The same warning must not be given for the program's own code too.
  bool unless_own = false;
  std::vector<rewrite::Owner> blames;
  std::string followed_by;
  // Parts of the paths of the toolkit's headers, one of which the source must include.
  Strings uses;
  std::string using_namespace;
  Strings has_argument;
  Strings lacks_argument;
  // Folders that must, and must not, hold the missing header or library.
  Strings found_in;
  Strings absent_from;
  // The toolkit's headers must not have the subject at all.
  bool lacking = false;
  std::optional<arch::Version> since;
  std::optional<arch::Version> until;
  // No diagnostic is needed: the source has the subject, and another repair shows that it is old.
  bool on_mention = false;
  // A host file that compiles is looked at too, if its object refers to the subject.
  bool on_symbol = false;
  // The command names PyTorch's headers.
  bool pytorch = false;
  // No diagnostic is needed: the source uses the subject, and neither it nor PyTorch declares that.
  bool on_use = false;
  Reach reach = Reach::Toolkit;
  // A macro's name and the start of its value, as the preprocessor has it.
  std::string has_macro;
};

struct Action {
  // A file in shims/nvcc_guard, and the toolkit's header that its text must follow.
  std::string shim;
  std::string after;
  // A header to include before the source.
  std::string include;
  // The shim includes headers that the source may configure with macros.
  bool shim_includes = false;
  // For the preprocessor, or for the linker.
  Strings arguments;
  // For nvcc's compile of the code that it generates.
  Strings host_arguments;
  // For the host compiler, after the command's own.
  Strings compiler_arguments;
  // As in "17".
  std::string dialect;
  // Takes the subject's place where a diagnostic blames it.
  std::string replacement;
  // Set where the missing library gives way to these, which may be none.
  std::optional<Strings> libraries;
  // The toolkit's functions whose calls go to the shim.
  Strings redirects;
};

struct Rule {
  const Repair* repair = nullptr;
  // Among all rules. Their actions are carried out in this order.
  std::size_t index = 0;
  Trigger trigger;
  Action action;
  // With gaps for {subject}, {value} and {version}.
  std::string message;
  std::string version;
};

struct Repair {
  std::string name;
  // Where not empty, this setting steers the repair, and `skip` does not know it.
  std::string setting;
  const Hook* hook = nullptr;
  // Whether it also repairs a configure step's probe, which fails for every program otherwise.
  bool in_probes = false;
  // Whether nvcc must be asked for another plan.
  bool changes_command = false;
  std::vector<Rule> rules;
  // What a port would do, in general and for single words. {} stands for the subject or the word.
  std::string modern;
  std::map<std::string, std::string, std::less<>> spellings;
  // What `port` may write by itself. The first that fits a use is taken.
  std::vector<rewrite::Spelling> exact;
  // Said where a link still has undefined symbols.
  std::optional<policy::Finding> if_link_fails;

  // The note that it was used. The words end with the way to turn it off.
  policy::Finding note(std::string_view words, std::string_view subject = "") const;
};

}  // namespace nvcc_guard::repair
