"""Times the first launch of ever longer kernels, each of which repeats one kind of step.

Start it with `hostwarp run`, and with an empty HOSTWARP_CACHE_DIR.
"""

import ctypes
import random
import time

from cuda.bindings import driver
from module_scaling import result_of

LENGTHS = (3_000, 12_500, 50_000)
START = """.version 8.7
.target sm_90
.address_size 64
.visible .entry kernel(.param .u64 data) {
.reg .pred p; .reg .b32 t, own; .reg .f32 f<99999>; .reg .b64 base, at, far;
.shared .align 4 .b8 tile[2048];
ld.param.b64 base, [data]; mov.u32 t, %tid.x; mad.wide.u32 at, t, 4, base;
mov.u32 own, tile; mad.lo.u32 own, t, 4, own; ld.global.f32 f0, [at];
"""
STEPS = {
    "arithmetic": "fma.rn.f32 {new}, {last}, {old}, {number};",
    "accesses": "ld.global.f32 {new}, [at+{offset}]; fma.rn.f32 {new}, {new}, {last}, {old};"
    "st.global.f32 [at+{offset}], {new};",
    "gathers": "mov.b32 t, {last}; mad.wide.u32 far, t, 4, base; ld.global.f32 {new}, [far];"
    "st.global.f32 [far+4], {old};",
    "branches": "mov.f32 {new}, {old}; setp.lt.f32 p, {last}, {number}; @p bra {label};"
    "ld.global.f32 {new}, [at+{offset}]; {label}: add.f32 {new}, {new}, {last};",
    "loops": "mov.f32 {new}, {last}; {label}: fma.rn.f32 {new}, {new}, {old}, f0;"
    "setp.gt.f32 p, {new}, {number}; @p bra {label};",
    "barriers": "st.shared.f32 [own], {last}; bar.sync 0; ld.shared.f32 {new}, [own+4];"
    "fma.rn.f32 {new}, {new}, {last}, {old};",
    "shuffles": "shfl.sync.bfly.b32 {new}, {last}, 1, 31, -1;"
    "fma.rn.f32 {new}, {new}, {last}, {old};",
}


def kernel_of(step: str, length: int) -> bytes:
    chance = random.Random(1)
    count = length // step.count(";")
    steps = (
        step.format(
            new=f"f{index + 1}",
            last=f"f{index}",
            old=f"f{max(0, index - chance.randrange(12))}",
            number=f"0f3F{chance.randrange(1 << 23):06X}",
            offset=index * 1024,
            label=f"step{index}",
        )
        for index in range(count)
    )
    return "\n".join([START, *steps, f"st.global.f32 [at], f{count}; }}\0"]).encode()


def seconds_to_launch(text: bytes) -> float:
    data = result_of(driver.cuMemAlloc(max(LENGTHS) * 1024))
    result_of(driver.cuMemsetD8(data, 0, max(LENGTHS) * 1024))
    start = time.perf_counter()
    module = result_of(driver.cuModuleLoadData(text))
    kernel = result_of(driver.cuModuleGetFunction(module, b"kernel"))
    arguments = ((int(data),), (ctypes.c_void_p,))
    result_of(driver.cuLaunchKernel(kernel, 256, 1, 1, 256, 1, 1, 0, 0, arguments, 0))
    seconds = time.perf_counter() - start
    result_of(driver.cuCtxSynchronize())
    result_of(driver.cuMemFree(data))
    return seconds


def main() -> None:
    result_of(driver.cuInit(0))
    result_of(driver.cuCtxSetCurrent(result_of(driver.cuDevicePrimaryCtxRetain(0))))
    print(f"{'instructions':12}" + "".join(f"{length:8}" for length in LENGTHS))
    for name, step in STEPS.items():
        times = (seconds_to_launch(kernel_of(step, length)) for length in LENGTHS)
        print(f"{name:12}" + "".join(f"{seconds:7.1f}s" for seconds in times), flush=True)


if __name__ == "__main__":
    main()
