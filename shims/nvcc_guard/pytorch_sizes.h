#pragma GCC system_header
// Takes whatever an IntArrayRef takes, and keeps a list of numbers alive. The text is moved to just
// after c10/util/ArrayRef.h.
#pragma once

struct __nvcc_guard_sizes {
  __nvcc_guard_sizes(std::initializer_list<int64_t> list) : numbers(list), view(numbers) {}
  template <class... Parts>
  __nvcc_guard_sizes(Parts&&... parts) : view(static_cast<Parts&&>(parts)...) {}

  std::vector<int64_t> numbers;
  c10::ArrayRef<int64_t> view;
};
