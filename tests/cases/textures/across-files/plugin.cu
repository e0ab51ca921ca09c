static texture<float> table;

__global__ void read_in_plugin(float *out) { *out = tex1Dfetch(table, 2); }

extern "C" __attribute__((visibility("default"))) const textureReference *plugin_table() { return &table; }

extern "C" __attribute__((visibility("default"))) void plugin_read(float *out) {
  read_in_plugin<<<1, 1>>>(out);
  cudaDeviceSynchronize();
}
