import importlib.util

import torch

torch.ops.load_library(importlib.util.find_spec("braced_sizes").origin)
assert torch.ops.braced_sizes.shape(torch.zeros(4, 5, 6, 8)) == [4, 7, 6, 9, 5]
print("ok")
