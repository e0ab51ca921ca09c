// An old shuffle beside a kernel whose body exists only from 8.0 on, and must not be lost.
#include <stdio.h>

__global__ void old_kernel(int *out) { out[0] = __shfl((int)threadIdx.x, 9); }

__global__ void new_kernel(int *out)
{
#if __CUDA_ARCH__ >= 800
    out[1] = 80;
#endif
}

int main()
{
    int got[2] = {0, 0}, *device;
    cudaMalloc(&device, sizeof got);
    cudaMemset(device, 0, sizeof got);
    old_kernel<<<1, 32>>>(device);
    new_kernel<<<1, 1>>>(device);
    cudaMemcpy(got, device, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d %d\n", got[0], got[1]);
    return got[0] != 9 || got[1] != 80;
}
