dnl Checks whose answers `run` must not change. CUDA is the root of a real toolkit.
AC_INIT([probes], [1])
AC_PROG_CC
AC_PROG_CXX
AC_PROG_CPP
AC_C_BIGENDIAN
AC_C_INLINE
AC_SYS_LARGEFILE
AC_CHECK_SIZEOF([long])
AC_CHECK_HEADERS([float.h no_such.h nvToolsExt.h math_functions.hpp])
AC_CHECK_FUNCS([memcpy no_such cudaThreadSynchronize])
AC_CHECK_DECLS([FLT_MAX, no_such])
AC_CHECK_LIB([m], [cos])
AC_CHECK_LIB([nvToolsExt], [nvtxMarkA])

CPPFLAGS="-I$CUDA/include"
LDFLAGS="-L$CUDA/lib64 -Wl,-rpath,$CUDA/lib64"
AC_CHECK_HEADERS([cuda_runtime.h nvgraph.h texture_fetch_functions.h cuda_texture_types.h])
AC_CHECK_LIB([cudart], [cudaMalloc])
AC_CHECK_LIB([nvgraph], [main])
AC_CHECK_LIB([cublas_device], [main])
AC_SEARCH_LIBS([nppiAdd_8u_C1RSfs], [nppi])
AC_CHECK_FUNCS([cudaDeviceSynchronize cudaThreadExit cudaBindTexture])
AC_CHECK_DECLS([cudaThreadSynchronize, cudaDeviceReset], [], [], [[#include <cuda_runtime_api.h>]])
AC_CHECK_MEMBERS([struct cudaDeviceProp.clockRate, struct cudaDeviceProp.major], [], [],
  [[#include <cuda_runtime_api.h>]])
AC_CHECK_TYPES([struct textureReference], [], [], [[#include <cuda_runtime_api.h>]])
AC_LANG([C++])
AC_CHECK_DECLS([cudaThreadExit, DBL_MAX], [], [], [[#include <cuda_runtime.h>]])
AC_CONFIG_HEADERS([config.h])
AC_OUTPUT
