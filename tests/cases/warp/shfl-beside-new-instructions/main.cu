// match has no lockstep form, so the maskless instructions get masks: in C++, in PTX, and guarded.
#include <stdio.h>

__global__ void run(int *right)
{
    int lane = threadIdx.x, guarded = lane;
    asm volatile("{ .reg .pred low; setp.lt.s32 low, %0, 16;\n\t"
                 "@low shfl.bfly.b32 %0, %0, 1, 31; }" : "+r"(guarded));
    bool ok = guarded == (lane < 16 ? lane ^ 1 : lane);
    ok &= __match_any_sync(0xffffffff, lane / 16) == (lane < 16 ? 0xffffu : 0xffff0000u);
    ok &= __shfl_down(lane, 1) == (lane < 31 ? lane + 1 : lane);
    ok &= __ballot(lane < 4) == 15;
    ok &= __any(lane == 7) == 1;
    ok &= __all(lane != 7) == 0;
    atomicAdd(right, ok);
}

int main()
{
    int right = 0, *device;
    cudaMalloc(&device, sizeof right);
    cudaMemset(device, 0, sizeof right);
    run<<<1, 32>>>(device);
    cudaMemcpy(&right, device, sizeof right, cudaMemcpyDeviceToHost);
    printf("%d of 32 lanes right\n", right);
    return right != 32;
}
