// Each shuffle, for each type and width, against the lane that it should read.
#include <stdio.h>

template <class T> __device__ T value_of(int lane)
{
    return sizeof(T) > 4 ? (T)(lane * 4294967296LL + lane + 1) : (T)(lane + 1);
}

template <class T> __device__ int mistakes(int width)
{
    int lane = threadIdx.x, first = lane / width * width, place = lane % width;
    T mine = value_of<T>(lane);
    int wrong = __shfl(mine, 3, width) != value_of<T>(first + 3 % width);
    wrong += __shfl_up(mine, 1, width) != value_of<T>(place >= 1 ? lane - 1 : lane);
    wrong += __shfl_down(mine, 3, width) != value_of<T>(place + 3 < width ? lane + 3 : lane);
    return wrong + (__shfl_xor(mine, 1, width) != value_of<T>(lane ^ 1));
}

__global__ void run(int *right)
{
    int wrong = 0;
    for (int width = 2; width <= 32; width *= 2)
        wrong += mistakes<short>(width) + mistakes<int>(width) + mistakes<unsigned>(width) +
                 mistakes<long>(width) + mistakes<unsigned long>(width) + mistakes<long long>(width) +
                 mistakes<unsigned long long>(width) + mistakes<float>(width) + mistakes<double>(width);
    atomicAdd(right, wrong == 0);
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
