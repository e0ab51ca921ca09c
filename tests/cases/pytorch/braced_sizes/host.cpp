#include <ATen/ATen.h>
#include <torch/library.h>

std::vector<int64_t> shape(at::Tensor x) {
  AT_CHECK(x.dim() == 4, "four dimensions are needed");
  const at::IntList sizes = {x.size(0), 7, x.size(2), x.size(3) + 1};
  auto moved = x.permute({0, 2, 3, 1}).contiguous();
  return {sizes[0], sizes[1], sizes[2], sizes[3], moved.size(3)};
}

TORCH_LIBRARY(braced_sizes, m) { m.def("shape", shape); }
