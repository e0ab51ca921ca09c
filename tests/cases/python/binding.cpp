#include <cuda_runtime_api.h>
#include <pybind11/pybind11.h>

int launch_row_sums(const float *in, float *out, int rows);

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("row_sums", [](size_t in, size_t out, int rows) {
    cudaThreadSynchronize();
    if (launch_row_sums((const float *)in, (float *)out, rows)) throw std::runtime_error("launch");
  });
}
