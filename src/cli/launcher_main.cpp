// The nvcc.exe of a shadow toolkit on Windows. It needs no library, so it can be copied anywhere.
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/intercept/shadow.hpp"

int main(int argc, char** argv) {
  using namespace nvcc_guard;
  try {
    const auto note =
        base::join_path(base::folder_of(base::own_program()), intercept::kWrapperNote);
    auto words = base::program_arguments(argc, argv);
    words.front() = base::own_program();
    words.insert(words.begin(), base::read_file(note).value_or("nvcc-guard"));
    base::become({words, base::Environment::current()});
  } catch (const std::exception& error) {
    base::print(base::Stream::Errors, std::string("nvcc-guard: error: ") + error.what() + '\n');
    return 1;
  }
}
