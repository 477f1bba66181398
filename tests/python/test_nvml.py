"""Stock pynvml describes the device that CUDA shows."""

import uuid

import cupy as cp
import pynvml
import pytest


@pytest.fixture
def device():
    pynvml.nvmlInit()
    yield pynvml.nvmlDeviceGetHandleByIndex(0)
    pynvml.nvmlShutdown()


def test_agrees_with_the_runtime(device):
    properties = cp.cuda.runtime.getDeviceProperties(0)
    assert pynvml.nvmlDeviceGetCount() == cp.cuda.runtime.getDeviceCount()
    assert pynvml.nvmlSystemGetCudaDriverVersion() == cp.cuda.runtime.driverGetVersion()
    assert pynvml.nvmlDeviceGetName(device) == properties["name"].decode()
    identifier = uuid.UUID(bytes=properties["uuid"][:16].ljust(16, b"\0"))
    assert pynvml.nvmlDeviceGetUUID(device) == f"GPU-{identifier}"
    assert pynvml.nvmlDeviceGetPciInfo(device).bus == properties["pciBusID"]
    for version in (None, pynvml.nvmlMemory_v2):
        assert pynvml.nvmlDeviceGetMemoryInfo(device, version).total == properties["totalGlobalMem"]


def test_a_sensor_is_absent_and_a_missing_function_names_itself(device, capfd):
    for function in (pynvml.nvmlDeviceGetPowerUsage, pynvml.nvmlDeviceGetIrqNum):
        with pytest.raises(pynvml.NVMLError_NotSupported):
            function(device)
    [message] = capfd.readouterr().err.splitlines()
    assert "nvmlDeviceGetIrqNum is not supported" in message
