// The host compiler and nvcc give Thrust's types different names.
#include <thrust/complex.h>

float real_of_square(const thrust::complex<float> &z);

int main() { return real_of_square({3, 2}) != 5; }
