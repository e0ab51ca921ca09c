// CUDA 12's calls and CUDA 13's, through one template.
#include "check.h"
#include "portable.h"

int last_place(void *memory) {
  int place = 9;
  OK(cudaDeviceSynchronize());
  OK(cudaMemRangeGetAttribute(&place, sizeof place, cudaMemRangeAttributeLastPrefetchLocation, memory, 4096));
  return place;
}

int main() {
  char *memory = managed<char>(4096);
  OK(portable::gpuMemPrefetchAsync(memory, 4096, 0));
  SAME(last_place(memory), 0);
  OK(prefetch_on_host(memory, 0));
  SAME(last_place(memory), cudaCpuDeviceId);
  OK(portable::gpuMemPrefetchAsync(memory, 4096, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0u));
  SAME(last_place(memory), 0);
  OK(portable::gpuMemAdvise(memory, 4096, cudaMemAdviseSetReadMostly, 0));
  return failures;
}
