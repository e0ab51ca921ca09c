// The source's first lines must not see what it defines only later. These are the macros of
// db/configuration_macros.table that programs also test themselves.
#ifdef __NVCC_GUARD_EARLY_NDEBUG
#undef NDEBUG
#endif
#ifdef __NVCC_GUARD_HAD_ASSERT
#pragma pop_macro("assert")
#endif
#ifdef __NVCC_GUARD_EARLY_THRUST_DEBUG
#undef THRUST_DEBUG
#endif
#ifdef __NVCC_GUARD_EARLY_THRUST_DEBUG_SYNC
#undef THRUST_DEBUG_SYNC
#endif
#ifdef __NVCC_GUARD_EARLY_CUB_STDERR
#undef CUB_STDERR
#endif
#ifdef __NVCC_GUARD_EARLY_CUDA_NO_HALF
#undef CUDA_NO_HALF
#endif
