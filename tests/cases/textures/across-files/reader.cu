extern texture<float> table;

__global__ void read_here(float *out) { *out = tex1Dfetch(table, 1); }

void read_in_other_file(float *out) { read_here<<<1, 1>>>(out); }

void bind_in_other_file(float *values) { cudaBindTexture(0, table, values, 512); }
