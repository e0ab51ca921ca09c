// Each kind of fetch, element type and read mode gives the same bytes as a texture object.
#include <vector>
#include "check.h"

const int kSide = 8, kLevels = 3, kThreads = 64;
const cudaTextureReadMode kRaw = cudaReadModeElementType, kNormal = cudaReadModeNormalizedFloat;

template <class T> std::vector<T> noise(size_t count, bool floats) {
  std::vector<T> values(count);
  unsigned char *bytes = (unsigned char *)values.data();
  for (size_t i = 0; i < count * sizeof(T); i++) bytes[i] = rand();
  for (size_t i = 0; floats && i < count * sizeof(T) / 4; i++) ((float *)bytes)[i] = rand() % 999;
  return values;
}

template <class T> void fill(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy = {};
  OK(cudaArrayGetInfo(&format, &copy.extent, 0, array));
  copy.extent.height += !copy.extent.height;
  copy.extent.depth += !copy.extent.depth;
  const cudaExtent e = copy.extent;
  std::vector<T> values = noise<T>(e.width * e.height * e.depth, format.f == cudaChannelFormatKindFloat);
  copy.srcPtr = make_cudaPitchedPtr(values.data(), e.width * sizeof(T), e.width, e.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
}

template <class T, int Type, cudaTextureReadMode Mode>
cudaTextureObject_t twin(const texture<T, Type, Mode> &reference, const cudaResourceDesc &resource) {
  cudaTextureDesc settings = {};
  for (int i = 0; i < 3; i++) settings.addressMode[i] = reference.addressMode[i];
  settings.filterMode = reference.filterMode;
  settings.readMode = Mode;
  settings.normalizedCoords = reference.normalized;
  settings.mipmapFilterMode = reference.mipmapFilterMode;
  settings.maxMipmapLevelClamp = reference.maxMipmapLevelClamp;
  cudaTextureObject_t object = 0;
  OK(cudaCreateTextureObject(&object, &resource, &settings, 0));
  return object;
}

template <class T, int Type, cudaTextureReadMode Mode>
cudaTextureObject_t mipmapped(texture<T, Type, Mode> &reference, int height, int depth, unsigned flags) {
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  cudaMipmappedArray_t &array = resource.res.mipmap.mipmap;
  OK(cudaMallocMipmappedArray(&array, &reference.channelDesc, make_cudaExtent(kSide, height, depth), kLevels, flags));
  for (int level = 0; level < kLevels; level++) {
    cudaArray_t one;
    OK(cudaGetMipmappedArrayLevel(&one, array, level));
    fill<T>(one);
  }
  reference.normalized = 1;
  reference.filterMode = reference.mipmapFilterMode = cudaFilterModeLinear;
  reference.addressMode[0] = cudaAddressModeMirror;
  reference.maxMipmapLevelClamp = kLevels - 1;
  OK(cudaBindTextureToMipmappedArray(reference, array));
  return twin(reference, resource);
}

template <class T, cudaTextureReadMode Mode> cudaTextureObject_t plane(texture<T, 2, Mode> &reference) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  OK(cudaMallocArray(&resource.res.array.array, &reference.channelDesc, kSide, kSide, cudaArrayTextureGather));
  fill<T>(resource.res.array.array);
  OK(cudaBindTextureToArray(reference, resource.res.array.array));
  return twin(reference, resource);
}

struct Counts { int different, nonzero; };

template <class T> __device__ void compare(Counts *counts, T ours, T theirs) {
  for (int i = 0; i < sizeof(T); i++) {
    if (((char *)&ours)[i] != ((char *)&theirs)[i]) atomicAdd(&counts->different, 1);
    if (((char *)&ours)[i]) atomicAdd(&counts->nonzero, 1);
  }
}

void judge(Counts *counts, const char *name) {
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
  if (counts->different || !counts->nonzero) failures++, printf("%s: %d differ, %d set\n", name, counts->different, counts->nonzero);
  *counts = Counts();
}

#define BOTH(Result, call, reference, ...) \
  compare<Result>(counts, call(reference, __VA_ARGS__), call<Result>(object, __VA_ARGS__))

#define SHAPE(shape, T, Mode, Result, gradient, height, depth, flags, ...)              \
  texture<T, cudaTextureType##shape, Mode> shape_##shape;                               \
  __global__ void read_##shape(Counts *counts, cudaTextureObject_t object) {            \
    const float x = threadIdx.x / 40.f - .3f, y = threadIdx.x % 7 / 7.f, z = .4f - y * x; \
    const int layer = threadIdx.x % 2;                                                  \
    const float step = threadIdx.x / 128.f;                                             \
    (void)y, (void)z, (void)layer;                                                      \
    BOTH(Result, tex##shape, shape_##shape, __VA_ARGS__);                               \
    BOTH(Result, tex##shape##Lod, shape_##shape, __VA_ARGS__, 4 * step);                \
    BOTH(Result, tex##shape##Grad, shape_##shape, __VA_ARGS__, gradient, gradient);     \
  }                                                                                     \
  void test_##shape(Counts *counts) {                                                   \
    read_##shape<<<1, kThreads>>>(counts, mipmapped(shape_##shape, height, depth, flags)); \
    judge(counts, #shape);                                                              \
  }

SHAPE(1D, float, kRaw, float, step, 0, 0, 0, x)
SHAPE(2D, uchar4, kNormal, float4, make_float2(step, 0), kSide, 0, 0, x, y)
SHAPE(3D, short2, kNormal, float2, make_float4(step, 0, step, 0), kSide, kSide, 0, x, y, z)
SHAPE(1DLayered, float2, kRaw, float2, step, 0, 2, cudaArrayLayered, x, layer)
SHAPE(2DLayered, float4, kRaw, float4, make_float2(0, step), kSide, 2, cudaArrayLayered, x, y, layer)
SHAPE(Cubemap, float, kRaw, float, make_float4(step, step, 0, 0), kSide, 6, cudaArrayCubemap, x, y, z)
SHAPE(CubemapLayered, unsigned short, kNormal, float, make_float4(step, 0, 0, 0), kSide, 12,
      cudaArrayCubemap | cudaArrayLayered, x, y, z, layer)

#define ELEMENT(name, T, Mode, Result, Gathered)                              \
  texture<T, 2, Mode> name;                                                   \
  __global__ void read_##name(Counts *counts, cudaTextureObject_t object) {   \
    const float x = threadIdx.x % 8 + .25f, y = threadIdx.x / 8 + .75f;       \
    BOTH(Result, tex2D, name, x, y);                                          \
    BOTH(Gathered, tex2Dgather, name, x, y);                                  \
  }
#define FAMILY(X, Scalar, v, Mode, Read, r)           \
  X(v##_0##Mode, Scalar, Mode, Read, r##4)            \
  X(v##_1##Mode, v##1, Mode, r##1, r##4)              \
  X(v##_2##Mode, v##2, Mode, r##2, r##4)              \
  X(v##_4##Mode, v##4, Mode, r##4, r##4)
#define WIDE(X, Scalar, v) FAMILY(X, Scalar, v, kRaw, Scalar, v)
#define NARROW(X, Scalar, v) WIDE(X, Scalar, v) FAMILY(X, Scalar, v, kNormal, float, float)
#define ELEMENTS(X)                                                                       \
  NARROW(X, signed char, char) NARROW(X, unsigned char, uchar) NARROW(X, short, short)    \
  NARROW(X, unsigned short, ushort) WIDE(X, int, int) WIDE(X, unsigned, uint) WIDE(X, float, float) \
  X(plain_char, char, kRaw, char, char4)
ELEMENTS(ELEMENT)

texture<float> halves;
__global__ void read_halves(float *out) { *out = tex1Dfetch(halves, 1); }

int main() {
  Counts *counts = managed<Counts>(1);
  test_1D(counts), test_2D(counts), test_3D(counts), test_1DLayered(counts);
  test_2DLayered(counts), test_Cubemap(counts), test_CubemapLayered(counts);
#define TEST(name, ...) read_##name<<<1, kThreads>>>(counts, plane(name)), judge(counts, #name);
  ELEMENTS(TEST)

  unsigned short *bits = managed<unsigned short>(256);
  float *out = managed<float>(1);
  bits[1] = 0xc100;
  OK(cudaBindTexture(0, halves, bits, cudaCreateChannelDescHalf(), 512));
  read_halves<<<1, 1>>>(out);
  OK(cudaDeviceSynchronize());
  SAME(*out, -2.5);
  return failures;
}
