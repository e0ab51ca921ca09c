// Sums numbers as one did in 2013: with shuffles that take no mask, and bounds for a Kepler GPU.
#include <stdio.h>

__global__ void __launch_bounds__(256, 8) sum(int count, int *total)
{
    int mine = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x) mine += i;
    for (int step = 16; step > 0; step /= 2) mine += __shfl_down(mine, step);
    if (threadIdx.x % 32 == 0) atomicAdd(total, mine);
}

int main()
{
    const int count = 1000, expected = count * (count - 1) / 2;
    int total = 0, *device_total;
    cudaMalloc((void **)&device_total, sizeof total);
    cudaMemset(device_total, 0, sizeof total);
    sum<<<1, 256>>>(count, device_total);
    cudaError_t error = cudaMemcpy(&total, device_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("sum = %d, expected %d (%s)\n", total, expected, cudaGetErrorString(error));
    return total != expected;
}
