"""A libcuda that only says which GPU and which release it is."""

DRIVER = """
int cuInit(unsigned flags) { return 0; }
int cuDeviceGetCount(int *count) { *count = 1; return 0; }
int cuDeviceGet(int *device, int index) { *device = index; return 0; }
int cuDeviceGetAttribute(int *v, int what, int d) { *v = what == 75 ? GPU / 10 : GPU % 10; return 0; }
int cuDriverGetVersion(int *version) { *version = DRIVER; return 0; }
/* NVRTC calls this for its own cache, without looking whether it is there. */
int cuGetExportTable(void **table, void *id) { return 801; }
"""  # noqa: E501


def plug_in(workspace, gpu, driver):
    workspace.write("driver.c", DRIVER)
    flags = [f"-DGPU={gpu}", f"-DDRIVER={driver}", "-shared", "-fPIC", "-o", "libcuda.so.1"]
    workspace.run("gcc", "driver.c", *flags)
    folders = filter(None, [str(workspace.path), workspace.env.get("LD_LIBRARY_PATH")])
    workspace.env |= {"LD_LIBRARY_PATH": ":".join(folders), "NVCC_GUARD_GPUS": "auto"}
