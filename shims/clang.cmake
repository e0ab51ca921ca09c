# Writes the headers that let clang compile CUDA code with a toolkit or a C++ library that is newer
# than it. Each stands before the header of its name.
function(write_for_clang header text)
  file(CONFIGURE OUTPUT "share/nvcc-guard/shims/clang/${header}" CONTENT "${text}")
endfunction()

# The toolkit's macro would break the attribute that these spell __noinline__.
foreach(header bits/basic_string.h bits/basic_string.tcc bits/shared_ptr_base.h)
  write_for_clang(${header} "#pragma push_macro(\"__noinline__\")
#undef __noinline__
#include_next <${header}>
#pragma pop_macro(\"__noinline__\")
")
endforeach()

# Before clang 16, its overloads name the template that CUDA 12.0 removed.
write_for_clang(__clang_cuda_texture_intrinsics.h "#if CUDA_VERSION >= 12000 && __clang_major__ < 16
template <class, int, enum cudaTextureReadMode> struct texture;
#endif
#include_next <__clang_cuda_texture_intrinsics.h>
")
