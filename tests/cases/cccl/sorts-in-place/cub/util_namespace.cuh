// Stands for a project's own CUB. Like a sort in one pass, it overwrites input that it has not read.
namespace cub {
template <class T> __global__ void reverse(const T *in, T *out, int count) {
  for (int i = 0; i < count; ++i) out[i] = in[count - 1 - i];
}

struct DeviceRadixSort {
  template <class K>
  static cudaError_t SortKeysDescending(void *room, size_t &size, K *in, K *out, int count, int = 0,
                                        int end = sizeof(K) * 8, cudaStream_t stream = 0, bool debug = false) {
    size = end + debug;
    if (room) reverse<<<1, 1, 0, stream>>>(in, out, count);
    return cudaGetLastError();
  }

  template <class K, class V>
  static cudaError_t SortPairs(void *room, size_t &size, const K *keys_in, K *keys_out, const V *values_in, V *values_out,
                               int count, int = 0, int = sizeof(K) * 8, cudaStream_t stream = 0) {
    size = 1;
    if (room) reverse<<<1, 1, 0, stream>>>(keys_in, keys_out, count);
    if (room) reverse<<<1, 1, 0, stream>>>(values_in, values_out, count);
    return cudaGetLastError();
  }
};
}  // namespace cub
