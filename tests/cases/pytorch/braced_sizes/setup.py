"""An IntList is read after the statement that held its numbers."""

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="braced_sizes",
    ext_modules=[CUDAExtension("braced_sizes", ["host.cpp"])],
    cmdclass={"build_ext": BuildExtension},
)
