// What a command line of Python, pip or their kin is going to run.
#pragma once

#include "nvcc_guard/base/environment.hpp"

namespace nvcc_guard::pytorch {

struct PythonCommand {
  // The interpreter, with the options that change where it finds packages. Empty if not known.
  Strings python;
  // The setup.py or the script, where it is on this machine already.
  std::string file{};
  // The text after -c.
  std::string code{};
  // Where the project is built apart from the installed packages, the option that stops that.
  std::string no_isolation{};
};

// Nothing for a command that is not Python's, which its first word decides.
std::optional<PythonCommand> parse_python_command(const Strings& words,
                                                  const base::Environment& environment);

// The first Python command with a file in the shell script that `words` runs, such as a make.sh.
std::optional<PythonCommand> python_command_in_script(const Strings& words,
                                                      const base::Environment& environment);

}  // namespace nvcc_guard::pytorch
