// A Kepler build on the oldest toolkit, which keeps lockstep through its own lowest target.
#include <stdio.h>

__global__ void run(int *out)
{
    int v = 0;
    for (int i = 0; i < threadIdx.x % 5; i++) v += atomicAdd(out + 1, 1) >= 0;
    for (int step = 16; step > 0; step /= 2) v += __shfl_xor(v, step);
    if (__all(v == 61)) *out = v;
}

int main()
{
    int got = 0, *device;
    cudaMalloc(&device, 2 * sizeof got);
    cudaMemset(device, 0, 2 * sizeof got);
    run<<<1, 32>>>(device);
    cudaMemcpy(&got, device, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d\n", got);
    return got != 61;
}
