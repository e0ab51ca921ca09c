// One device link of a lockstep object and a modern one, each of which keeps its scheduling.
#include <stdio.h>

__global__ void old_sum(int *out);
__global__ void new_sum(int *out) { *out = __reduce_add_sync(0xffffffff, (int)threadIdx.x); }

int main()
{
    int got[2] = {0, 0}, *device;
    cudaMalloc(&device, sizeof got);
    old_sum<<<1, 32>>>(device);
    new_sum<<<1, 32>>>(device + 1);
    cudaMemcpy(got, device, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d %d\n", got[0], got[1]);
    return got[0] != 496 || got[1] != 496;
}
