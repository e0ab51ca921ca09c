// For the files that call Windows itself.
#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

#include "nvcc_guard/base/platform.hpp"

namespace nvcc_guard::base {

// Text that is not UTF-8 is taken to be in the code page in which nvcc and cl write.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);
// In a form that has no limit on its length.
std::wstring system_path(const std::string& path);

// A reader must not keep others from replacing or deleting the file.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

Handle open_file(const std::string& path, DWORD access, DWORD disposition, DWORD flags = 0);
// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline HANDLE native(Handle handle) { return reinterpret_cast<HANDLE>(handle); }
// Keeps the last error.
void close_handle(Handle handle);

class OwnedHandle {
 public:
  explicit OwnedHandle(Handle handle) : handle_(handle) {}
  explicit OwnedHandle(HANDLE handle)
      : handle_(handle == nullptr ? -1 : reinterpret_cast<Handle>(handle)) {}
  OwnedHandle(const OwnedHandle&) = delete;
  OwnedHandle& operator=(const OwnedHandle&) = delete;
  ~OwnedHandle() { close_handle(handle_); }

  explicit operator bool() const { return handle_ != -1; }
  HANDLE get() const { return native(handle_); }

 private:
  Handle handle_;
};

// As in "S-1-5-21-...".
const std::string& user_sid();
// For something new that nobody but its owner, this user, may open.
SECURITY_ATTRIBUTES* only_for_user();
bool user_owns(HANDLE object);

}  // namespace nvcc_guard::base
