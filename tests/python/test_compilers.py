"""Whatever is asked for a cubin gives NVIDIA's own machine code, which runs here too."""

import struct
import subprocess

import numpy as np
import pytest
from clients import check, use_primary_context, with_nvcc
from cuda.bindings import driver, nvjitlink, nvrtc

CALLER = """
    __device__ int scale(int);
    static __device__ int own = 1;
    extern "C" __global__ void answer(int* result) { *result = scale(10) + own++; }"""
CALLEE = """
    static __device__ int own = 4;
    __device__ int scale(int x) { return x * own++; }"""
WHOLE = 'extern "C" __global__ void answer(int* result) { *result = 41; }'
EM_CUDA = 190


@pytest.fixture(autouse=True)
def context(capfd):
    use_primary_context()
    major = driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
    assert check(driver.cuDeviceGetAttribute(major, 0)) == 9  # Asking settles it.
    yield
    assert capfd.readouterr().err == ""


def compiled(source, kind, *options):
    program = check(nvrtc.nvrtcCreateProgram(source.encode(), b"source.cu", 0, [], []))
    check(nvrtc.nvrtcCompileProgram(program, len(options), [text.encode() for text in options]))
    assert check(nvrtc.nvrtcGetProgramLogSize(program)) == 1, "there is a warning"
    output = bytearray(check(getattr(nvrtc, f"nvrtcGet{kind}Size")(program)))
    check(getattr(nvrtc, f"nvrtcGet{kind}")(program, output))
    return bytes(output)


def answer_of(image):
    kernel = check(driver.cuModuleGetFunction(check(driver.cuModuleLoadData(image)), b"answer"))
    device, host = check(driver.cuMemAlloc(4)), np.zeros(1, np.int32)
    check(driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, ((device,), (None,)), 0))
    check(driver.cuMemcpyDtoH(host, device, 4))
    return host[0]


def assert_is_cubin_that_answers(image):
    assert struct.unpack_from("4s14xH", image) == (b"\x7fELF", EM_CUDA)
    assert answer_of(image) == 41


@pytest.mark.parametrize("options", ["-arch=sm_90", "-arch=sm_90 -lineinfo", "-arch=sm_90a -G"])
def test_nvrtc(options):
    assert_is_cubin_that_answers(compiled(WHOLE, "CUBIN", *options.split()))


@pytest.mark.parametrize("kinds", ["PTX PTX", "CUBIN PTX", "LTOIR LTOIR", "LTOIR CUBIN"])
def test_nvjitlink(kinds):
    options = ["-arch=sm_90"] + ["-lto"] * ("LTOIR" in kinds)
    link = nvjitlink.create(len(options), options)
    for source, kind in zip([CALLER, CALLEE], kinds.split(), strict=True):
        code = compiled(source, kind, "-arch=sm_90", "-dlto" if kind == "LTOIR" else "-rdc=true")
        nvjitlink.add_data(link, getattr(nvjitlink.InputType, kind), code, len(code), kind)
    nvjitlink.complete(link)
    cubin = bytearray(nvjitlink.get_linked_cubin_size(link))
    nvjitlink.get_linked_cubin(link, cubin)
    assert_is_cubin_that_answers(bytes(cubin))


@pytest.mark.parametrize("kind", ["CUBIN", *with_nvcc("OBJECT", "LIBRARY")])
def test_the_drivers_linker(kind, tmp_path):
    source, callee = tmp_path / "callee.cu", tmp_path / "callee.o"
    source.write_text(CALLEE)
    if kind == "CUBIN":
        callee.write_bytes(compiled(CALLEE, kind, "-arch=sm_90", "-rdc=true"))
    else:
        form = {"OBJECT": "-c", "LIBRARY": "-lib"}[kind]
        subprocess.run(["nvcc", "-arch=sm_90", "-rdc=true", form, source, "-o", callee], check=True)

    inputs = driver.CUjitInputType
    caller = compiled(CALLER, "PTX", "-arch=compute_90", "-rdc=true")
    link = check(driver.cuLinkCreate(0, [], []))
    check(driver.cuLinkAddData(link, inputs.CU_JIT_INPUT_PTX, caller, len(caller), b"", 0, [], []))
    input_type = getattr(inputs, f"CU_JIT_INPUT_{kind}")
    check(driver.cuLinkAddFile(link, input_type, bytes(callee), 0, [], []))
    assert answer_of(check(driver.cuLinkComplete(link))[0]) == 41


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ("-arch=sm_90 -Xptxas=-suppress-debug-info", "code=compute_90"),
        ("-arch=sm_80 -lineinfo", "HOSTWARP_DEVICE=sm_80"),
        ("-arch=sm_120", "HOSTWARP_DEVICE=sm_120"),
    ],
)
def test_a_cubin_that_cannot_run_is_refused(options, cure, capfd):
    status, _ = driver.cuModuleLoadData(compiled(WHOLE, "CUBIN", *options.split()))
    assert status != 0
    assert cure in capfd.readouterr().err
