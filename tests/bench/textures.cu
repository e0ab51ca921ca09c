// Texture references against texture objects, in turns. Prints a Markdown table of medians.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <vector>

texture<float4> reference;

constexpr int kElements = 1 << 26, kBlock = 256, kRounds = 21;

__global__ void by_reference(float *out) {
  const float4 v = tex1Dfetch(reference, blockIdx.x * blockDim.x + threadIdx.x);
  if (v.x + v.y + v.z + v.w != 0) *out = 1;
}

__global__ void by_object(float *out, cudaTextureObject_t object) {
  const float4 v = tex1Dfetch<float4>(object, blockIdx.x * blockDim.x + threadIdx.x);
  if (v.x + v.y + v.z + v.w != 0) *out = 1;
}

// The seconds that one call of each takes.
std::vector<double> in_turns(int calls, const std::vector<std::function<void(int)>> &works) {
  std::vector<std::vector<double>> samples(works.size());
  for (int round = 0; round < kRounds; round++) {
    for (size_t which = 0; which < works.size(); which++) {
      const auto start = std::chrono::steady_clock::now();
      for (int call = 0; call < calls; call++) works[which](call);
      cudaDeviceSynchronize();
      samples[which].push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls);
    }
  }
  std::vector<double> medians;
  for (auto &times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[kRounds / 2]);
  }
  return medians;
}

int main() {
  const size_t bytes = kElements * sizeof(float4);
  float4 *data;
  float *out;
  cudaMalloc(&data, bytes);
  cudaMalloc(&out, 4);
  cudaMemset(data, 0, bytes);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {data, reference.channelDesc, bytes};
  const cudaTextureDesc settings = {};
  cudaTextureObject_t object;
  cudaCreateTextureObject(&object, &resource, &settings, nullptr);
  cudaBindTexture(0, reference, data, bytes);

  const auto reads = in_turns(20, {[&](int) { by_object<<<kElements / kBlock, kBlock>>>(out, object); },
                                   [&](int) { by_reference<<<kElements / kBlock, kBlock>>>(out); }});
  const auto launches = in_turns(2000, {[&](int) { by_object<<<1, 32>>>(out, object); },
                                        [&](int call) {
                                          cudaBindTexture(0, reference, data + call % 2 * 1024, 1024);
                                          by_reference<<<1, 32>>>(out);
                                        }});
  if (const cudaError_t status = cudaGetLastError()) return fprintf(stderr, "%s\n", cudaGetErrorString(status)), 1;
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  printf("%s\n\n| Work | Object | Reference | Ratio | Goal |\n|---|---|---|---|---|\n", gpu.name);
  printf("| Reading 1 GiB | %.0f GB/s | %.0f GB/s | %.2f × | ≥ 0.97 |\n", bytes / reads[0] / 1e9,
         bytes / reads[1] / 1e9, reads[0] / reads[1]);
  printf("| A bare launch; a new binding and a launch | %.2f µs | %.2f µs | %.2f × | ≤ 2 |\n",
         1e6 * launches[0], 1e6 * launches[1], launches[1] / launches[0]);
}
