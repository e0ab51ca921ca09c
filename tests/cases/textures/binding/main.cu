// Offsets, errors, lookups, other ways to launch, threads, resets and devices.
#include <thread>
#include <vector>
#include "check.h"

extern "C" int bind_from_c(const void *symbol, const void *memory, size_t *offset);
int bind_from_cxx(texture<float> &reference, const float *memory);

texture<float> line, lines0, lines1, never_read;
texture<float, 2> image;
texture<int, 2> numbers;

template <class T> __device__ T fetch(texture<T> from, int index) { return tex1Dfetch(from, index); }
template <int N> __global__ void read_line(float *out, int index) {
  *out = N == 0 ? fetch(lines0, index) : N == 1 ? fetch(lines1, index) : fetch(line, index);
}
__global__ void read_image(float *out, float x, float y) { *out = tex2D(image, x, y); }
__global__ void read_numbers(float *out) { *out = tex2D(numbers, 0, 0); }

struct Ramp {
  float *values, *out;
  explicit Ramp(int first = 0) {
    std::vector<float> host(4096);
    for (int i = 0; i < 4096; i++) host[i] = first + i;
    OK(cudaMalloc(&values, 4096 * 4));
    OK(cudaMalloc(&out, 4));
    OK(cudaMemcpy(values, host.data(), 4096 * 4, cudaMemcpyHostToDevice));
  }
  float result() {
    float value = -1;
    OK(cudaGetLastError());
    OK(cudaMemcpy(&value, out, 4, cudaMemcpyDeviceToHost));
    return value;
  }
  template <int N = 2> float at(int index) { return read_line<N><<<1, 1>>>(out, index), result(); }
  float at(float x, float y) { return read_image<<<1, 1>>>(out, x, y), result(); }
};

#define FAILS(call, error) do { SAME(call, error); SAME(cudaGetLastError(), error); OK(cudaGetLastError()); } while (0)

void offsets_and_errors(Ramp &ramp) {
  size_t offset = 1, asked = 1;
  FAILS(cudaGetTextureAlignmentOffset(&asked, line), cudaErrorInvalidTextureBinding);
  OK(cudaUnbindTexture(line));
  FAILS(cudaBindTexture(0, line, ramp.values + 3, 400), cudaErrorInvalidValue);
  OK(bind_from_c(&line, ramp.values + 3, &offset));
  OK(cudaGetTextureAlignmentOffset(&asked, line));
  CHECK(offset == 12 && asked == 12);
  SAME(ramp.at(3 + 99), 102);
  SAME(ramp.at(3 + 100), 0);
  OK(bind_from_c("line", ramp.values + 128, 0));
  SAME(ramp.at(1), 129);
  OK(bind_from_cxx(line, ramp.values + 256));
  SAME(ramp.at(1), 257);
  OK(cudaBindTexture(0, line, ramp.values));
  SAME(ramp.at(4095), 4095);
  OK(cudaBindTexture(0, never_read, ramp.values, 400));
  OK(cudaUnbindTexture(line));
  FAILS(cudaGetTextureAlignmentOffset(&asked, line), cudaErrorInvalidTextureBinding);

  textureReference stranger = line;
  const textureReference *found = 0;
  FAILS(cudaBindTexture(0, &stranger, ramp.values, &line.channelDesc, 400), cudaErrorInvalidTexture);
  FAILS(cudaUnbindTexture((textureReference *)0), cudaErrorInvalidTexture);
  FAILS(cudaGetTextureReference(&found, "nothing"), cudaErrorInvalidTexture);
  FAILS(cudaBindTexture(0, line, ramp.values, cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat), 400),
        cudaErrorInvalidChannelDescriptor);
  FAILS(cudaBindTextureToArray(image, 0), cudaErrorInvalidResourceHandle);
  FAILS(cudaBindTexture2D(0, image, ramp.values, 3, 3, 12), cudaErrorInvalidValue);

  numbers.filterMode = cudaFilterModeLinear;
  OK(cudaBindTexture2D(0, numbers, ramp.values, 32, 32, 128));
  read_numbers<<<1, 1>>>(ramp.out);
  SAME(cudaGetLastError(), cudaErrorInvalidFilterSetting);
  OK(cudaUnbindTexture(numbers));
}

void late_settings(Ramp &ramp) {
  size_t offset = 0;
  OK(cudaBindTexture2D(&offset, image, ramp.values + 2, 16, 32, 128));
  SAME(ramp.at(offset / 4 + 15.5f, 1.5f), 2 + 15 + 32);
  OK(cudaBindTexture2D(0, image, ramp.values, 32, 32, 128));
  float x = 40, y = 1;
  SAME(ramp.at(x, y), 63);
  image.addressMode[0] = cudaAddressModeBorder;
  void *arguments[] = {&ramp.out, &x, &y};
  OK(cudaLaunchKernel((void *)read_image, 1, 1, arguments, 0, 0));
  SAME(ramp.result(), 0);
  image.filterMode = cudaFilterModeLinear;
  SAME(ramp.at(2.f, .5f), 1.5);
}

template <int N> void rebind_often(texture<float> *reference, int *wrong) {
  float *values, *out, value;
  cudaMalloc(&values, 1024), cudaMalloc(&out, 4);
  for (int round = 0; round < 200; round++) {
    value = 1000 * N + round;
    float *place = values + round % 2 * 128;
    cudaMemcpy(place, &value, 4, cudaMemcpyHostToDevice);
    *wrong += cudaBindTexture(0, *reference, place, 4) != cudaSuccess;
    read_line<N><<<1, 1>>>(out, 0);
    cudaMemcpy(&value, out, 4, cudaMemcpyDeviceToHost);
    *wrong += value != 1000 * N + round;
  }
}

int main() {
  Ramp ramp;
  offsets_and_errors(ramp);
  late_settings(ramp);

  int wrong[2] = {0, 0};
  std::thread first(rebind_often<0>, &lines0, wrong), second(rebind_often<1>, &lines1, wrong + 1);
  first.join(), second.join();
  SAME(wrong[0] + wrong[1], 0);
  std::thread([&] { OK(cudaBindTexture(0, line, ramp.values + 512, 400)); }).join();
  SAME(ramp.at(0), 512);

  for (int round = 1; round <= 3; round++) {
    size_t offset;
    OK(cudaDeviceReset());
    FAILS(cudaGetTextureAlignmentOffset(&offset, line), cudaErrorInvalidTextureBinding);
    Ramp fresh(round);
    OK(cudaBindTexture(0, line, fresh.values, 400));
    SAME(fresh.at(7), 7 + round);
  }

  int devices = 0;
  OK(cudaGetDeviceCount(&devices));
  std::vector<Ramp> ramps;
  for (int device = 0; device < devices; device++) {
    OK(cudaSetDevice(device));
    ramps.push_back(Ramp(100 * device));
    OK(cudaBindTexture(0, line, ramps.back().values, 400));
  }
  for (int device = 0; device < devices; device++) {
    OK(cudaSetDevice(device));
    SAME(ramps[device].at(1), 100 * device + 1);
  }

  // A second context stands in for a second device.
  void *create = 0, *pop = 0, *context;
  cudaDriverEntryPointQueryResult found;
  OK(cudaGetDriverEntryPointByVersion("cuCtxCreate", &create, 4000, 0, &found));
  OK(cudaGetDriverEntryPointByVersion("cuCtxPopCurrent", &pop, 4000, 0, &found));
  OK(((int (*)(void **, unsigned, int))create)(&context, 0, 0));
  Ramp other(5000);
  OK(cudaBindTexture(0, line, other.values, 400));
  SAME(other.at(1), 5001);
  OK(((int (*)(void **))pop)(&context));
  SAME(ramps.back().at(1), 100 * (devices - 1) + 1);
  return failures;
}
