// nvcc defines __NVCC__ for .cpp files too, and CCCL 3.0 takes that to mean CUDA code. It makes up
// its mind once, here, and the program still sees the macro.
#if defined(__NVCC__) && !defined(__CUDACC__) && defined(__cplusplus)
#pragma push_macro("__NVCC__")
#undef __NVCC__
#include <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
#endif
