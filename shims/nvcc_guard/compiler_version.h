// The compiler's version as one number, as up to CUDA 8.
#undef __CUDACC_VER__
#define __CUDACC_VER__ \
  (__CUDACC_VER_MAJOR__ * 10000 + __CUDACC_VER_MINOR__ * 100 + __CUDACC_VER_BUILD__ % 100)
