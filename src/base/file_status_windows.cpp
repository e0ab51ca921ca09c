#include <array>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system_windows.hpp"

namespace nvcc_guard::base {
namespace {

constexpr DWORD kLongestPath = 32768;

// From units of 100 ns since 1601.
std::int64_t unix_ns(LARGE_INTEGER time) {
  constexpr std::int64_t kUnixEpoch = 116'444'736'000'000'000;
  return (std::max<std::int64_t>(time.QuadPart, kUnixEpoch) - kUnixEpoch) * 100;
}

std::optional<FileStatus> status_with(const std::string& path, DWORD flags) {
  const OwnedHandle file(
      open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags));
  if (!file) return std::nullopt;
  BY_HANDLE_FILE_INFORMATION info{};
  FILE_BASIC_INFO times{};
  if (::GetFileType(file.get()) != FILE_TYPE_DISK ||
      ::GetFileInformationByHandle(file.get(), &info) == FALSE ||
      ::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) == FALSE)
    return FileStatus{};
  const auto has = [&](DWORD attribute) { return (info.dwFileAttributes & attribute) != 0; };
  auto type = has(FILE_ATTRIBUTE_DIRECTORY) ? FileType::Folder : FileType::Regular;
  // Files that are compressed or kept in the cloud have the attribute too.
  FILE_ATTRIBUTE_TAG_INFO tag{};
  if (flags != 0 && has(FILE_ATTRIBUTE_REPARSE_POINT) &&
      ::GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &tag, sizeof tag) != FALSE &&
      IsReparseTagNameSurrogate(tag.ReparseTag) != 0)
    type = FileType::Link;
  return FileStatus{
      type, info.dwVolumeSerialNumber,
      std::uint64_t{info.nFileIndexHigh} << 32U | info.nFileIndexLow,
      std::uint64_t{info.nFileSizeHigh} << 32U | info.nFileSizeLow, unix_ns(times.LastWriteTime),
      // FAT has no such time.
      unix_ns(times.ChangeTime.QuadPart == 0 ? times.LastWriteTime : times.ChangeTime)};
}

}  // namespace

std::wstring system_path(const std::string& path) {
  constexpr std::size_t kSafeLength = 200;
  auto wide = widen(native_path(path));
  if (wide.starts_with(L"\\\\?\\") || (is_absolute(path) && wide.size() < kSafeLength)) return wide;
  std::wstring full(::GetFullPathNameW(wide.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(
      ::GetFullPathNameW(wide.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  if (full.size() < kSafeLength) return wide;
  return full.starts_with(L"\\\\") ? L"\\\\?\\UNC" + full.substr(1) : L"\\\\?\\" + full;
}

Handle open_file(const std::string& path, DWORD access, DWORD disposition, DWORD flags) {
  return reinterpret_cast<Handle>(::CreateFileW(system_path(path).c_str(), access, kShareAll,
                                                nullptr, disposition, flags, nullptr));
}

void close_handle(Handle handle) {
  const auto cause = ::GetLastError();
  if (handle != -1) ::CloseHandle(native(handle));
  ::SetLastError(cause);
}

std::string last_system_error() {
  std::array<wchar_t, 512> text{};
  const auto size =
      ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                       ::GetLastError(), 0, text.data(), text.size(), nullptr);
  return std::string(trim(narrow({text.data(), size})));
}

std::optional<FileStatus> status(const std::string& path) { return status_with(path, 0); }

std::optional<FileStatus> link_status(const std::string& path) {
  return status_with(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

bool is_program(const std::string& path) {
  const auto ending = lower(extension(path));
  return (ending == ".exe" || ending == ".bat" || ending == ".cmd") && is_regular_file(path);
}

std::optional<std::string> real_path(const std::string& path) {
  const OwnedHandle file(open_file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS));
  if (!file) return std::nullopt;
  std::wstring wide(kLongestPath, L'\0');
  wide.resize(::GetFinalPathNameByHandleW(file.get(), wide.data(), kLongestPath, 0));
  const auto real = generic_path(narrow(wide));
  if (!real.starts_with("//?/")) return std::nullopt;
  return real.starts_with("//?/UNC/") ? '/' + real.substr(7) : real.substr(4);
}

std::string follow_links(std::string path) {
  const auto found = link_status(path);
  if (found && found->type == FileType::Link) path = real_path(path).value_or(path);
  return path;
}

std::string current_folder() {
  std::wstring wide(::GetCurrentDirectoryW(0, nullptr), L'\0');
  wide.resize(::GetCurrentDirectoryW(static_cast<DWORD>(wide.size()), wide.data()));
  if (wide.empty()) throw Error("cannot find the working folder: " + last_system_error());
  return generic_path(narrow(wide));
}

Strings list_folder(const std::string& path) {
  Strings names;
  WIN32_FIND_DATAW entry{};
  HANDLE search = path.empty()
                      ? INVALID_HANDLE_VALUE
                      : ::FindFirstFileW(system_path(join_path(path, "*")).c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return names;
  do {
    auto name = narrow(static_cast<const wchar_t*>(entry.cFileName));
    if (name != "." && name != "..") names.push_back(std::move(name));
  } while (::FindNextFileW(search, &entry) != FALSE);
  ::FindClose(search);
  std::sort(names.begin(), names.end());
  return names;
}

// NOLINTNEXTLINE(modernize-pass-by-value): other systems keep no copy.
OpenFolder::OpenFolder(const std::string& path) : path_(path) {}

OpenFolder::~OpenFolder() = default;

std::optional<FileStatus> OpenFolder::status(const char* name) const {
  return base::status(short_path(name));
}

std::string OpenFolder::short_path(std::string_view name) const { return join_path(path_, name); }

}  // namespace nvcc_guard::base
