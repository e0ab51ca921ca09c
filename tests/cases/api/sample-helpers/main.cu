// The helper headers of the samples and of the older SDK, which the build no longer finds.
#include <cutil_inline.h>
#include <helper_cuda.h>
#include <helper_functions.h>
#include <helper_math.h>
#include "check.h"

__global__ void run(float4 *out) {
  float3 v = normalize(cross(make_float3(2, 0, 0), make_float3(make_int3(0, 2, 0))));
  v *= 3;
  *out = make_float4(clamp(lerp(v, make_float3(1), .5f), 0.f, 1.5f) - 1, dot(v, v));
}

int main() {
  const char *words[] = {"main", "--Size=12", "-quiet", "--sizes"};
  char *text = 0;
  CHECK(checkCmdLineFlag(4, words, "quiet") && !checkCmdLineFlag(4, words, "qui"));
  SAME(getCmdLineArgumentInt(3, words, "size"), 12);
  CHECK(!getCmdLineArgumentString(4, words, "file", &text));
  SAME(findCudaDevice(1, words) >= 0, true);

  StopWatchInterface *timer = 0;
  unsigned old_timer;
  sdkCreateTimer(&timer), sdkStartTimer(&timer);
  cutilCheckError(cutCreateTimer(&old_timer));
  CUT_SAFE_CALL(cutStartTimer(old_timer));
  float4 *out = managed<float4>(1);
  run<<<1, 1>>>(out);
  getLastCudaError("run");
  CUDA_SAFE_CALL(cudaDeviceSynchronize());
  sdkStopTimer(&timer);
  CHECK(sdkGetTimerValue(&timer) > 0 && cutGetTimerValue(old_timer) > 0);
  CHECK(length(*out - make_float4(-.5f, -.5f, .5f, 9)) < 1e-4f);
  return failures;
}
