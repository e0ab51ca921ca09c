// Stands in for MSVC's cl.exe under wine. It runs the Windows clang that STAND_IN_CLANG names, in
// its cl mode and as MSVC 19.40, and prints what cl would: the source's name, and text in the code
// page with CRLF.

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/windows_words.hpp"

namespace nvcc_guard::test {
namespace {

Strings with_response_files(const Strings& given) {
  Strings words;
  for (const auto& word : given) {
    const auto text = word.starts_with('@') ? base::read_file(word.substr(1)) : std::nullopt;
    const auto line = base::replace_all(base::as_utf8(text.value_or("")), "\xEF\xBB\xBF", "");
    base::append(words, text ? base::split_windows_words(base::trim(line)) : Strings{word});
  }
  return words;
}

// clang writes bytes outside ASCII in octal.
std::string without_octal(std::string_view marker) {
  std::string plain;
  for (std::size_t at = 0; at < marker.size(); ++at) {
    if (marker[at] != '\\') {
      plain += marker[at];
    } else if (!base::is_digit(marker[at + 1])) {
      plain += marker.substr(at++, 2);
    } else {
      plain += static_cast<char>(std::stoi(std::string(marker.substr(at + 1, 3)), nullptr, 8));
      at += 3;
    }
  }
  return base::in_code_page(plain);
}

std::string as_cl_prints(std::string_view text) {
  std::string printed;
  std::string first_marker;
  while (!text.empty()) {
    const auto whole = base::take_line(text);
    std::string line(whole.substr(0, whole.find_first_of("\r\n")));
    if (line.starts_with("#line ")) {
      line = line.ends_with(">\"") ? first_marker : without_octal(line);
      if (first_marker.empty()) first_marker = line;
    }
    printed += line + "\r\n";
  }
  return printed;
}

int act_as_cl(const Strings& given) {
  const auto environment = base::Environment::current();
  const auto words = with_response_files({given.begin() + 1, given.end()});
  const bool preprocesses = base::has(words, "-E");
  base::print(preprocesses ? base::Stream::Errors : base::Stream::Output,
              base::in_code_page(base::file_name(words.back())) + "\r\n");
  // A test can hold a compile here.
  if (const auto gate = environment.find("STAND_IN_GATE"); gate && !preprocesses) {
    base::make_folders(*gate);
    base::sleep_ms(60'000);
  }

  const base::TemporaryFolder folder(base::temporary_folder(environment));
  const auto file = base::join_path(folder.path(), "words");
  base::write_file(file, base::join_windows_words(words));
  const auto said = base::run_and_capture(
      {{environment.get("STAND_IN_CLANG"), "clang", "--driver-mode=cl",
        "--target=x86_64-pc-windows-msvc", "-w", "-Brepro", "-fms-compatibility-version=19.40",
        "-U__clang__", "-Xclang", "-fuse-line-directives", '@' + file},
       environment});
  base::print(base::Stream::Output, as_cl_prints(said.output));
  base::print(base::Stream::Errors, said.errors);
  return said.status.ok() ? 0 : 2;
}

}  // namespace
}  // namespace nvcc_guard::test

int main(int argc, char** argv) {
  try {
    return nvcc_guard::test::act_as_cl(nvcc_guard::base::program_arguments(argc, argv));
  } catch (const std::exception& error) {
    nvcc_guard::base::print(nvcc_guard::base::Stream::Errors, error.what());
    return 2;
  }
}
