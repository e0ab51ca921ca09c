template <class T> __global__ void put(T *out, T value) { *out = value; }
__global__ void twice(int *out) { *out *= 2; }

void instantiate(int *out) { put<<<1, 1>>>(out, 0); }
