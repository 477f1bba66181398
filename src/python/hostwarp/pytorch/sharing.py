"""Sends tensors between processes under `--check`.

The checker moves PyTorch to its cudaMallocAsync allocator, which refuses to share memory.
"""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable
from ctypes import byref, c_int, c_uint32, c_uint64, c_void_p
from typing import Any

import torch

from hostwarp import runtime

_LAZY_PEER_ACCESS = 1


class _Handle(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_ubyte * 64),)


_cudart = ctypes.CDLL(os.path.join(runtime.PREFIX, "lib", "libcudart.so.13"))
_export = runtime.function("export_memory", c_int, c_uint64, c_void_p, c_void_p, waits=True)
_times_recorded = runtime.function("times_recorded", c_uint32, c_void_p)

# Memory must live until the receiver has opened it, which it tells by recording the event again.
_on_their_way: list[tuple[torch.cuda.Event, torch.UntypedStorage]] = []
_lock = threading.Lock()


class _Opened:
    """Another process's memory, for as long as a storage holds this."""

    def __init__(self, handle: bytes, offset: int, size: int) -> None:
        base = c_void_p()
        opened = _Handle.from_buffer_copy(handle)
        torch.cuda.check_error(_cudart.cudaIpcOpenMemHandle(byref(base), opened, _LAZY_PEER_ACCESS))
        weakref.finalize(self, _cudart.cudaIpcCloseMemHandle, base).atexit = False
        data = ((base.value or 0) + offset, False)
        self.__cuda_array_interface__ = {
            "shape": (size,),
            "typestr": "|u1",
            "data": data,
            "version": 2,
        }


def _send(storage: torch.UntypedStorage) -> tuple[object, ...]:
    device = storage.device.index
    if storage.nbytes() == 0:
        return device, None, 0, 0, None, 0, None, False
    handle, offset = _Handle(), c_uint64()
    torch.cuda.check_error(_export(storage.data_ptr(), byref(handle), byref(offset)))
    event = torch.cuda.Event(interprocess=True)
    event.record(torch.cuda.current_stream(device))
    with _lock:
        _on_their_way[:] = [
            sent for sent in _on_their_way if _times_recorded(sent[0].cuda_event) < 2
        ]
        _on_their_way.append((event, storage))
    # The event also stands in for PyTorch's counter of references.
    name = event.ipc_handle()
    return device, bytes(handle), storage.nbytes(), offset.value, name, device, name, True


def _acknowledge(event_name: bytes, device: int) -> None:
    stream = torch.cuda.current_stream(device)
    event = torch.cuda.Event.from_ipc_handle(device, event_name)
    event.wait(stream)
    event.record(stream)


def _receive(
    device: int, handle: bytes, size: int, offset: int, event_name: bytes, *_: object
) -> torch.UntypedStorage:
    with torch.cuda.device(device):
        storage = torch.as_tensor(_Opened(handle, offset, size)).untyped_storage()
    _acknowledge(event_name, device)
    return storage


def _for_pools(ours: Callable[..., Any], name: str) -> Callable[..., Any]:
    theirs = getattr(torch.UntypedStorage, name)

    def choose(*arguments: object) -> Any:
        is_pooled = torch.cuda.get_allocator_backend() == "cudaMallocAsync"
        return (ours if is_pooled else theirs)(*arguments)

    return choose


def share_pool_memory() -> None:
    for name, ours in (("_new_shared_cuda", _receive), ("_release_ipc_counter_cuda", _acknowledge)):
        setattr(torch.UntypedStorage, name, staticmethod(_for_pools(ours, name)))
    torch.UntypedStorage._share_cuda_ = _for_pools(_send, "_share_cuda_")
