// Comes before the headers that a repair includes ahead of the source. Those see the macros that
// the source defines to configure them, and early_macros_end.h takes the macros away again.
#if defined(__NVCC_GUARD_EARLY_NDEBUG) && defined(assert)
#define __NVCC_GUARD_HAD_ASSERT
#pragma push_macro("assert")
#endif
