// For NVRTC, which takes no -D for this. Code that asked for a retired target sees the last one
// whose warps ran in lockstep, and so leaves out what needs a newer one.
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 610
