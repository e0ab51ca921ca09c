#pragma GCC system_header
// AT_DISPATCH_* passes its first argument to this function. The text is moved to just after
// ATen/Dispatch.h, which has opened the namespace already.
#pragma once

namespace detail {
template <class Type>
auto scalar_type(const Type& type) -> decltype(type.scalarType()) {
  return type.scalarType();
}
}  // namespace detail
