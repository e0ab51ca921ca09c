"""What NVRTC returns under `run` loads on the local GPU, and gives the results of old."""

import json

import pytest
from nvrtc_jobs import RELEASES, job, nvrtc_counts
from workspace import HAS_GPU

pytestmark = pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")

NUMBERS = [lane * 7 % 23 for lane in range(32)]
SCRATCH = [0] * 32
TOTALS = [sum(NUMBERS)] * 32


def kernel(body, bounds=""):
    return f"""
__device__ int total(int v) {{
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor(v, step);
  return v;
}}
extern "C" __global__ void {bounds} k(int *p) {{
  int lane = threadIdx.x;
  {body}
}}"""


# The lanes leave these loops at different times, and only lockstep brings them together again.
OLD_KERNELS = [
    kernel("""
  int old = p[32], assumed, tries = 0;
  do {
    assumed = old;
    old = atomicCAS(p + 32, assumed, assumed + 1);
  } while (assumed != old && ++tries < 1000);
  p[lane] = total(p[lane]);"""),
    kernel("""
  volatile int *count = p + 32 + lane;
  for (int i = 0, n = p[lane]; i < n; i++) {
    *count = *count + 1;
    __threadfence();
  }
  p[lane] = total(*count);"""),
    kernel("p[lane] = total(__ldg(p + lane));", "__launch_bounds__(1024, 4)"),
]


@pytest.fixture
def gpu(work):
    """The local GPU's capability, as in "90"."""
    work.env["NVCC_GUARD_GPUS"] = "auto"
    return json.loads(work.guard("doctor", "--json", ok=None).stdout)["gpus"][0].replace(".", "")


def totals(results):
    assert [result["log"] for result in results if result["status"]] == []
    return [result["numbers"][:32] for result in results]


def old_jobs(release, *options):
    return [job(release, source, *options, launch=NUMBERS + SCRATCH) for source in OLD_KERNELS]


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("target", ["", "compute_30", "sm_30", "compute_{gpu}", "sm_{gpu}"])
def test_old_kernels_give_right_results_when_compiled_and_when_cached(
    rtc, work, gpu, release, target
):
    jobs = old_jobs(release, *([f"-arch={target.format(gpu=gpu)}"] if target else []))
    for _ in ("miss", "hit"):
        assert totals(rtc(*jobs)) == [TOTALS] * len(jobs)
        assert "will not load" not in work.last.stderr
    assert nvrtc_counts(work) == (len(jobs), len(jobs))


def test_the_old_kernels_do_need_lockstep(rtc, gpu):
    results = rtc(*old_jobs("13.0", f"-arch=sm_{gpu}"), NVCC_GUARD_WARP="independent")
    assert totals(results)[-1] == TOTALS
    assert totals(results) != [TOTALS] * len(results)


def test_every_release_in_one_process(rtc, gpu):
    jobs = [one for release in RELEASES for one in old_jobs(release, f"-arch=sm_{gpu}")]
    assert totals(rtc(*jobs, threads=4)) == [TOTALS] * len(jobs)
