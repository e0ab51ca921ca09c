import os

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="old_sums",
    version="1.0",
    ext_modules=[CUDAExtension("old_sums", ["binding.cpp", "sums.cu"])],
    cmdclass={"build_ext": BuildExtension.with_options(use_ninja=os.environ["NINJA"] == "yes")},
)
