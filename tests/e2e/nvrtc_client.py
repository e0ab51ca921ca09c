"""A program that loads NVRTC as CuPy and PyTorch do. It reads jobs as JSON and prints results."""

import ctypes
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor


def texts(words):
    return (ctypes.c_char_p * len(words))(*(word.encode() for word in words))


def part(nvrtc, program, name):
    size = ctypes.c_size_t()
    if not hasattr(nvrtc, f"nvrtcGet{name}"):
        return ""
    getattr(nvrtc, f"nvrtcGet{name}Size")(program, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value + 1)
    if size.value:
        getattr(nvrtc, f"nvrtcGet{name}")(program, buffer)
    return buffer.raw[: size.value].decode("latin-1")


def lowered(nvrtc, program, expression):
    name = ctypes.c_char_p()
    nvrtc.nvrtcGetLoweredName(program, expression.encode(), ctypes.byref(name))
    return (name.value or b"").decode()


def launch(image, numbers, texture):
    """Runs k(int *) on one warp, and returns the numbers that it leaves. A texture reads them."""
    driver = ctypes.CDLL("libcuda.so.1")

    def call(name, *arguments):
        status = getattr(driver, name)(*arguments)
        assert status == 0, f"{name} gave {status}"

    context, module, kernel, memory = (ctypes.c_void_p() for _ in range(4))
    values = (ctypes.c_int * len(numbers))(*numbers)
    size = ctypes.c_size_t(ctypes.sizeof(values))
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    call("cuCtxSetCurrent", context)
    call("cuModuleLoadData", ctypes.byref(module), image.encode("latin-1"))
    call("cuModuleGetFunction", ctypes.byref(kernel), module, b"k")
    call("cuMemAlloc_v2", ctypes.byref(memory), size)
    call("cuMemcpyHtoD_v2", memory, values, size)
    if texture:
        reference, float_format = ctypes.c_void_p(), 0x20
        call("cuModuleGetTexRef", ctypes.byref(reference), module, texture.encode())
        call("cuTexRefSetFormat", reference, float_format, 1)
        call("cuTexRefSetAddress_v2", None, reference, memory, size)
    parameters = (ctypes.c_void_p * 1)(ctypes.addressof(memory))
    call("cuLaunchKernel", kernel, 1, 1, 1, 32, 1, 1, 0, None, parameters, None)
    call("cuMemcpyDtoH_v2", values, memory, size)
    return list(values)


def compile_one(job):
    nvrtc = ctypes.CDLL(job["library"])
    program = ctypes.c_void_p()
    headers = job.get("headers", {})
    begun = time.perf_counter()
    nvrtc.nvrtcCreateProgram(
        ctypes.byref(program),
        job["source"].encode(),
        job.get("name", "kernel.cu").encode(),
        len(headers),
        texts(headers.values()),
        texts(headers.keys()),
    )
    for expression in job.get("names", []):
        nvrtc.nvrtcAddNameExpression(program, expression.encode())
    calls = []
    if "cancel_at" in job:

        @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
        def callback(payload, reserved):
            calls.append([payload, reserved])
            return len(calls) >= job["cancel_at"]

        assert nvrtc.nvrtcSetFlowCallback(program, callback, ctypes.c_void_p(7)) == 0
    status = nvrtc.nvrtcCompileProgram(program, len(job["options"]), texts(job["options"]))
    result = {
        "status": status,
        "log": part(nvrtc, program, "ProgramLog").rstrip("\0"),
        "ptx": part(nvrtc, program, "PTX"),
        "cubin": part(nvrtc, program, "CUBIN"),
        "names": [lowered(nvrtc, program, expression) for expression in job.get("names", [])],
    }
    if "cancel_at" in job:
        result["callback_arguments"] = calls[:1]
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    result["seconds"] = time.perf_counter() - begun
    if "launch" in job and status == 0:
        result["numbers"] = launch(
            result["cubin"] or result["ptx"], job["launch"], job.get("texture")
        )
    return result


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[2])) as pool:
        json.dump(list(pool.map(compile_one, json.loads(sys.argv[1]))), sys.stdout)
