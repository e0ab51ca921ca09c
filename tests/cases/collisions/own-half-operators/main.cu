// The program's own half operators and double atomicAdd count their calls, so it shows who won.
#include <cuda_fp16.h>
#include <stdio.h>

__device__ int calls;

__device__ half operator*(half a, half b)
{
    calls += 1;
    return __float2half(__half2float(a) * __half2float(b));
}

__device__ half &operator*=(half &a, const half &b) { return a = a * b; }

__device__ double atomicAdd(double *address, double value)
{
    calls += 10;
    return (*address += value) - value;
}

__global__ void run(double *out)
{
    half h = __float2half(3);
    h *= __float2half(4);
    atomicAdd(out, (double)__half2float(h));
    out[1] = calls;
}

int main()
{
    double got[2] = {0, 0}, *device;
    cudaMalloc(&device, sizeof got);
    cudaMemset(device, 0, sizeof got);
    run<<<1, 1>>>(device);
    cudaMemcpy(got, device, sizeof got, cudaMemcpyDeviceToHost);
    printf("%g %g\n", got[0], got[1]);
    return got[0] != 12 || got[1] != 11;
}
