// extern without -rdc, and a library with its own runtime that is loaded and unloaded.
#include <dlfcn.h>
#include "check.h"

texture<float> table;
void read_in_other_file(float *out);
void bind_in_other_file(float *values);

__global__ void read(float *out) { *out = tex1Dfetch(table, 0); }

int main() {
  float *values = managed<float>(512), *out = managed<float>(2);
  for (int i = 0; i < 512; i++) values[i] = i + 1;
  OK(cudaBindTexture(0, table, values, 512));
  read_in_other_file(out);
  OK(cudaDeviceSynchronize());
  SAME(*out, 2);
  bind_in_other_file(values + 128);
  OK(cudaBindTexture(0, table, values + 256, 512));
  read_in_other_file(out);
  OK(cudaDeviceSynchronize());
  SAME(*out, 130);

  for (int round = 0; round < 2; round++) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    if (!plugin) return puts(dlerror());
    const textureReference *theirs = ((const textureReference *(*)())dlsym(plugin, "plugin_table"))();
    OK(cudaBindTexture(0, theirs, values + 384, &table.channelDesc, 512));
    ((void (*)(float *))dlsym(plugin, "plugin_read"))(out + round);
    SAME(out[round], 387);
    dlclose(plugin);
  }
  read<<<1, 1>>>(out);
  OK(cudaDeviceSynchronize());
  SAME(*out, 257);
  return failures;
}
