// Each shape of surface is written through a reference and read through an object, and back.
#include "check.h"

struct Pair { short a, b; };

#define SHAPE(shape, T, value, height, depth, flags, ...)                                   \
  surface<void, cudaSurfaceType##shape> s##shape;                                           \
  __global__ void write##shape(cudaSurfaceObject_t object) {                                \
    const int i = threadIdx.x, x = i * sizeof(T);                                           \
    if (i % 2) surf##shape##write(value, s##shape, __VA_ARGS__);                            \
    else surf##shape##write(value, object, __VA_ARGS__);                                    \
  }                                                                                         \
  __global__ void read##shape(int *right, cudaSurfaceObject_t object) {                     \
    const int i = threadIdx.x, x = i * sizeof(T);                                           \
    T got[3] = {surf##shape##read<T>(s##shape, __VA_ARGS__), surf##shape##read<T>(object, __VA_ARGS__)}; \
    surf##shape##read(got + 2, s##shape, __VA_ARGS__);                                      \
    const T wanted = value;                                                                 \
    for (int n = 0; n < 3 * sizeof(T); n++)                                                 \
      if (((char *)got)[n] != ((char *)&wanted)[n % sizeof(T)]) return;                     \
    atomicAdd(right, 1);                                                                    \
  }                                                                                         \
  void test##shape(int *right) {                                                            \
    cudaResourceDesc resource = {cudaResourceTypeArray};                                    \
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();                        \
    OK(cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(8, height, depth), \
                         flags | cudaArraySurfaceLoadStore));                               \
    cudaSurfaceObject_t object;                                                             \
    OK(cudaCreateSurfaceObject(&object, &resource));                                        \
    OK(cudaBindSurfaceToArray(s##shape, resource.res.array.array));                         \
    *right = 0;                                                                             \
    write##shape<<<1, 8>>>(object);                                                         \
    read##shape<<<1, 8>>>(right, object);                                                   \
    OK(cudaDeviceSynchronize());                                                            \
    SAME(*right, 8);                                                                        \
  }

SHAPE(1D, float, i + .5f, 0, 0, 0, x)
SHAPE(2D, uchar4, make_uchar4(i, 2, 3, 200), 8, 0, 0, x, 3)
SHAPE(3D, float4, make_float4(i, 1, 2, 3), 8, 8, 0, x, 2, 5)
SHAPE(1DLayered, short, (short)-i, 0, 2, cudaArrayLayered, x, 1)
SHAPE(2DLayered, int2, make_int2(i, -1), 8, 2, cudaArrayLayered, x, 4, 1)
SHAPE(Cubemap, unsigned char, (unsigned char)(i + 9), 8, 6, cudaArrayCubemap, x, 1, 4)
SHAPE(CubemapLayered, int, i + 1, 8, 12, cudaArrayCubemap | cudaArrayLayered, x, 1, 9)

__global__ void past_the_edge(float *out) {
  out[0] = surf1Dread<float>(s1D, 400, cudaBoundaryModeClamp);
  out[1] = surf1Dread<float>(s1D, 400, cudaBoundaryModeZero);
  surf1Dwrite(1.f, s1D, 400, cudaBoundaryModeZero);
  const Pair pair = {3, 4};
  surf1Dwrite(pair, s1D, 0);
  out[2] = surf1Dread<Pair>(s1D, 0).b;
}

__global__ void trapped(float *out) { *out = surf1Dread<float>(s1D, 400); }

int main() {
  int *right = managed<int>(1);
  test1D(right), test2D(right), test3D(right), test1DLayered(right);
  test2DLayered(right), testCubemap(right), testCubemapLayered(right);

  float *out = managed<float>(3);
  past_the_edge<<<1, 1>>>(out);
  OK(cudaDeviceSynchronize());
  SAME(out[0], 7.5);
  SAME(out[1], 0);
  SAME(out[2], 4);

  const surfaceReference *found = 0, stranger = s2D;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t for_textures;
  OK(cudaMallocArray(&for_textures, &format, 8, 8));
  OK(cudaGetSurfaceReference(&found, &s2D));
  CHECK(found == &s2D);
  SAME(cudaBindSurfaceToArray(found, for_textures, &format), cudaErrorInvalidValue);
  SAME(cudaBindSurfaceToArray(&stranger, for_textures, &format), cudaErrorInvalidSurface);

  // The default mode traps, which ends the context.
  trapped<<<1, 1>>>(out);
  SAME(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  return failures;
}
