// Stands in for MSVC's cl.exe under wine. It runs the Windows clang that STAND_IN_CLANG names, in
// its cl mode and as MSVC 19.40, and prints what cl would: the source's name, and CRLF.
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <sstream>
#include <string>

namespace {

std::wstring variable(const wchar_t* name) {
  const wchar_t* value = _wgetenv(name);
  return value == nullptr ? L"" : value;
}

// As they were given, quotes and all.
std::wstring own_arguments() {
  const std::wstring line = GetCommandLineW();
  const auto end = line[0] == L'"' ? line.find(L'"', 1) + 1 : line.find(L' ');
  return end == std::wstring::npos ? L"" : line.substr(end);
}

void print_as_cl(const std::string& text) {
  _setmode(_fileno(stdout), _O_BINARY);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.starts_with("#line ") && line.ends_with(">\"")) continue;
    std::fputs((line + "\r\n").c_str(), stdout);
  }
}

}  // namespace

int wmain(int count, wchar_t** arguments) {
  auto line = L'"' + variable(L"STAND_IN_CLANG") +
              L"\" clang --driver-mode=cl --target=x86_64-pc-windows-msvc -w -Brepro "
              L"-fms-compatibility-version=19.40 -U__clang__ -Xclang -fuse-line-directives " +
              own_arguments();
  bool preprocesses = false;
  for (int index = 1; index < count; ++index) {
    const std::filesystem::path word = arguments[index];
    preprocesses = preprocesses || word == "-E";
    if (word.extension().native().starts_with(L".c") && index + 1 == count)
      std::fprintf(preprocesses ? stderr : stdout, "%s\n", word.filename().string().c_str());
  }

  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE reading = nullptr;
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child{};
  if (CreatePipe(&reading, &start.hStdOutput, &inherited, 1U << 20U) == FALSE ||
      CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start,
                     &child) == FALSE)
    return 2;
  CloseHandle(start.hStdOutput);
  std::string text;
  std::array<char, 65536> buffer{};
  for (DWORD size = 0; ReadFile(reading, buffer.data(), buffer.size(), &size, nullptr) != FALSE;)
    text.append(buffer.data(), size);
  std::fflush(stdout);
  print_as_cl(text);

  // A test can hold a compile here.
  const auto gate = variable(L"STAND_IN_GATE");
  if (!gate.empty() && !preprocesses) {
    std::filesystem::create_directory(gate);
    Sleep(60'000);
  }
  DWORD status = 0;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  return status == 0 ? 0 : 2;
}
