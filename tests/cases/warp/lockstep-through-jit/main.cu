// The program holds only PTX, so it is the driver that must keep the lanes together.
#include <stdio.h>

__global__ void run(int *lock, int *right)
{
    int old = *lock, assumed, tries = 0;
    do {
        assumed = old;
        old = atomicCAS(lock, assumed, assumed + 1);
    } while (assumed != old && ++tries < 1000);
    atomicAdd(right, __ballot(1) == 0xffffffff && __shfl((int)threadIdx.x, 5) == 5);
}

int main()
{
    int right = 0, *device;
    cudaMalloc(&device, 2 * sizeof right);
    cudaMemset(device, 0, 2 * sizeof right);
    run<<<1, 32>>>(device + 1, device);
    cudaMemcpy(&right, device, sizeof right, cudaMemcpyDeviceToHost);
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, run);
    printf("%d of 32 lanes right, PTX for %d\n", right, attributes.ptxVersion);
    return right != 32 || attributes.ptxVersion >= 70;
}
