// The fields are read in many ways, from a struct that another file has filled.
#include <memory>
#include <tuple>
#include <vector>
#include "check.h"

cudaDeviceProp properties_of(int device);
extern "C" int clock_from_c(const cudaDeviceProp *);
extern "C" int is_managed_from_c(const void *);

struct Own {
  int clockRate;
  cudaDeviceProp properties;
  const cudaDeviceProp &get() const { return properties; }
  int own() const { return this->clockRate; }
};

template <class T> int clock_of(const T &thing) { return thing.clockRate; }
__global__ void on_device(Own *own) { own->clockRate++; }

int attribute(cudaDeviceAttr which) {
  int value = -1;
  OK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

int main() {
  const int clock = attribute(cudaDevAttrClockRate);
  Own own = {5, properties_of(0)};
  const std::vector<cudaDeviceProp> list(2, own.properties);
  const std::unique_ptr<Own> pointer(new Own(own));
  const std::tuple<int, cudaDeviceProp> both(0, own.properties);
  CHECK(clock > 0);
  SAME(clock_from_c(&list[1]), clock);
  SAME(list[0].clockRate, clock);
  SAME(list.begin()->clockRate, clock);
  SAME((float)(pointer->get()).clockRate, (float)clock);
  SAME(std::get<1>(both).clockRate, clock);
  SAME(::properties_of(0).clockRate, clock);
  SAME(clock_of(own.properties) + clock_of(own) + pointer->own(), clock + 10);
  own.properties.clockRate /= 1000;
  SAME(own.properties.clockRate, clock / 1000);

  const cudaDeviceProp &p = list[0];
  SAME(p.memoryClockRate, attribute(cudaDevAttrMemoryClockRate));
  SAME(p.computeMode, attribute(cudaDevAttrComputeMode));
  SAME(p.deviceOverlap, attribute(cudaDevAttrGpuOverlap));
  SAME(p.kernelExecTimeoutEnabled, attribute(cudaDevAttrKernelExecTimeout));
  SAME(p.maxTexture1DLinear, attribute(cudaDevAttrMaxTexture1DLinearWidth));
  SAME(p.singleToDoublePrecisionPerfRatio, attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio));
  CHECK(p.cooperativeMultiDeviceLaunch <= p.cooperativeLaunch);
  OK(cudaGetLastError());

  int *both_sides = managed<int>(1), *device, *pinned;
  cudaPointerAttributes a;
  OK(cudaMalloc(&device, 4));
  OK(cudaMallocHost(&pinned, 4));
  OK(cudaPointerGetAttributes(&a, both_sides));
  CHECK(a.memoryType == cudaMemoryTypeDevice && a.isManaged);
  OK(cudaPointerGetAttributes(&a, pinned));
  CHECK(a.memoryType == cudaMemoryTypeHost && !a.isManaged);
  SAME(is_managed_from_c(both_sides), 1);
  SAME(is_managed_from_c(device), 0);
  SAME(cudaPointerGetAttributes(&a, &a), cudaErrorInvalidValue);
  SAME(cudaGetLastError(), cudaErrorInvalidValue);
  return failures;
}
