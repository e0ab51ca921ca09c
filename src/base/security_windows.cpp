#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system_windows.hpp"

// These need windows.h before them.
#include <aclapi.h>
#include <sddl.h>

#include <array>

namespace nvcc_guard::base {
namespace {

std::string text_of(PSID sid) {
  wchar_t* wide = nullptr;
  if (::ConvertSidToStringSidW(sid, &wide) == FALSE) return "";
  auto text = narrow(wide);
  ::LocalFree(wide);
  return text;
}

// Both kinds of answer begin with the pointer.
std::string sid_in_token(TOKEN_INFORMATION_CLASS which) {
  HANDLE opened = nullptr;
  ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &opened);
  const OwnedHandle token(opened);
  std::array<PSID, 32> answer{};
  DWORD size = 0;
  if (::GetTokenInformation(token.get(), which, answer.data(), sizeof answer, &size) == FALSE)
    throw Error("cannot find out who the user is: " + last_system_error());
  return text_of(answer.front());
}

}  // namespace

const std::string& user_sid() {
  static const auto kSid = sid_in_token(TokenUser);
  return kSid;
}

SECURITY_ATTRIBUTES* only_for_user() {
  static auto attributes = [] {
    SECURITY_ATTRIBUTES made{sizeof made, nullptr, FALSE};
    const auto rules = widen(format("O:{0}D:P(A;OICI;FA;;;{0})", user_sid()));
    if (::ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rules.c_str(), SDDL_REVISION_1, &made.lpSecurityDescriptor, nullptr) == FALSE)
      throw Error("cannot describe who may open a file: " + last_system_error());
    return made;
  }();
  return &attributes;
}

bool user_owns(HANDLE object) {
  PSID owner = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (::GetSecurityInfo(object, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr,
                        nullptr, nullptr, &descriptor) != ERROR_SUCCESS)
    return false;
  const auto sid = text_of(owner);
  ::LocalFree(descriptor);
  // What an elevated program makes belongs to the administrators.
  return sid == user_sid() || sid == sid_in_token(TokenOwner);
}

bool is_owned_by_user(const std::string& path) {
  const auto owns = [&](DWORD flags) {
    const OwnedHandle file(
        open_file(path, READ_CONTROL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags));
    return file && user_owns(file.get());
  };
  return owns(0) && owns(FILE_FLAG_OPEN_REPARSE_POINT);
}

}  // namespace nvcc_guard::base
