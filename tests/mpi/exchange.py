"""Ranks pass CuPy arrays to MPI, in sizes on both sides of its switch to CUDA's IPC."""

import importlib
import os

import cupy as cp
import numpy as np

# Open MPI sets up smcuda only for a rank that has started CUDA.
cp.cuda.Device(int(os.environ["OMPI_COMM_WORLD_LOCAL_RANK"])).use()
cp.cuda.Device().synchronize()
world = importlib.import_module("mpi4py.MPI").COMM_WORLD
rank, other = world.rank, 1 - world.rank

assert len(set(world.allgather(cp.cuda.Device().pci_bus_id))) == 2

# Each size comes twice, so that an address is used again for other memory.
for step, count in enumerate([1, 100, 5000, 5000, 1 << 20, 1 << 20]):
    values = np.arange(count, dtype=np.int32) + step
    mine, received = cp.asarray(values + rank), cp.empty(count, np.int32)
    cp.cuda.Device().synchronize()
    world.Sendrecv(mine, other, recvbuf=received, source=other)
    np.testing.assert_array_equal(received.get(), values + other)
    world.Allreduce(mine, received)
    np.testing.assert_array_equal(received.get(), 2 * values + 1)
    world.Bcast(mine, root=1)
    np.testing.assert_array_equal(mine.get(), values + 1)
    del mine, received
    cp.get_default_memory_pool().free_all_blocks()
