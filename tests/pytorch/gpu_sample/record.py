"""Runs the cases beside this file, on a GPU or on Hostwarp, and writes what each one gave.

    python record.py FOLDER [TOPIC...]

A case is a line of Python in TOPIC.txt, whose last statement is an expression. The result goes in
FOLDER/TOPIC.jsonl. New tensors are on the GPU only where a case says so, or uses a helper below.
"""

import ast
import functools
import io
import json
import math
import multiprocessing
import pathlib
import sys

import numpy
import torch

HERE = pathlib.Path(__file__).parent
MOST_VALUES = 24


def c(*shape, dtype=torch.float32):
    """Numbers between -2 and 2 on the CPU, all different, and the same on every machine."""
    steps = numpy.arange(1, math.prod(shape) + 1) * 0.6180339887 + len(shape) * 0.1
    return torch.from_numpy(steps % 1 * 4 - 2).reshape(shape).to(dtype)


def x(*shape, dtype=torch.float32):
    return c(*shape, dtype=dtype).cuda()


def n(*shape, below=5, dtype=torch.int64):
    return ((c(*shape) + 2) / 4 * below).to(dtype).cuda()


def t(values, dtype=None):
    return torch.tensor(values, dtype=dtype).cuda()


def e(*shape, dtype=torch.float32):
    return torch.empty(shape, dtype=dtype, device="cuda")


def spd(size):
    return (c(size, size) @ c(size, size).T + torch.eye(size)).cuda()


def last(tensor):
    return tensor.contiguous(memory_format=torch.channels_last)


def grad(function, *inputs):
    result = function(*(tensor.requires_grad_() for tensor in inputs))
    return torch.autograd.grad(result, inputs, x(*result.shape, dtype=result.dtype))


def within(context, function):
    with context:
        return function()


def captured(function, replays=1):
    graph = torch.cuda.CUDAGraph()
    result = within(torch.cuda.graph(graph), function)
    for _ in range(replays):
        graph.replay()
    return result


def with_setting(setter, value, function):
    setter(value)
    try:
        return function()
    finally:
        setter(False)


def offset():
    return torch.cuda.default_generators[0].get_offset()


def reloaded(value, **options):
    file = io.BytesIO()
    torch.save(value, file)
    return torch.load(io.BytesIO(file.getvalue()), **options)


NAMES = globals() | {
    "F": torch.nn.functional,
    "nn": torch.nn,
    "aten": torch.ops.aten,
    "inf": math.inf,
    "nan": math.nan,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f64": torch.float64,
    "f8": torch.float8_e4m3fn,
    "c64": torch.complex64,
    "i8": torch.int8,
    "u8": torch.uint8,
    "i32": torch.int32,
    "i64": torch.int64,
    "autocast": lambda function: within(torch.autocast("cuda"), function),
    "deterministic": functools.partial(with_setting, torch.use_deterministic_algorithms, True),
    "never_waiting": functools.partial(with_setting, torch.cuda.set_sync_debug_mode, "error"),
}


def some_values(tensor):
    """Evenly spread, and as short as their type allows."""
    values = tensor.detach().cpu().to_dense().resolve_conj().flatten()
    if values.numel() > MOST_VALUES:
        values = values[torch.arange(MOST_VALUES) * (values.numel() - 1) // (MOST_VALUES - 1)]
    if values.is_complex():
        values = torch.view_as_real(values.contiguous()).flatten()
    if not values.is_floating_point():
        return values.tolist()
    digits = 15 if values.dtype == torch.float64 else 7
    return [float(f"{value:.{digits}g}") for value in values.double().tolist()]


def describe(value):
    if isinstance(value, torch.Tensor):
        return {
            "type": str(value.dtype).removeprefix("torch."),
            "device": str(value.device),
            "shape": list(value.shape),
            "strides": list(value.stride()) if value.layout == torch.strided else str(value.layout),
            "values": some_values(value),
        }
    if isinstance(value, (list, tuple)):
        return [describe(item) for item in value]
    return value if isinstance(value, (bool, int, float, type(None))) else str(value)


def outcome(case):
    *statements, result = ast.parse(case).body
    names = dict(NAMES)
    torch.manual_seed(1234)
    try:
        exec(compile(ast.Module(statements, []), "case", "exec"), names)
        return describe(eval(compile(ast.Expression(result.value), "case", "eval"), names))
    except Exception as error:
        return {"error": type(error).__name__, "message": str(error).strip().partition("\n")[0]}


def cases_of(topic):
    lines = (HERE / f"{topic}.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def run_until_spoiled(cases, path):
    with path.open("a") as file:
        for case in cases:
            print(json.dumps([case, outcome(case)]), file=file, flush=True)
            try:
                torch.cuda.synchronize()
            except RuntimeError:
                return
            if torch.cuda.current_stream() != torch.cuda.default_stream():  # A capture has failed.
                return


def record(topic, path):
    """After a case that leaves the device unusable, the rest get a new process."""
    cases = cases_of(topic)
    path.write_text("")
    while (done := len(path.read_text().splitlines())) < len(cases):
        process = start(run_until_spoiled, cases[done:], path)
        process.join()
        if process.exitcode:
            sys.exit(f"{topic}: the process died at {cases[len(path.read_text().splitlines())]}")


def start(function, *args):
    process = multiprocessing.get_context("fork").Process(target=function, args=args)
    process.start()
    return process


if __name__ == "__main__":
    folder, *topics = sys.argv[1:]
    processes = [
        start(record, topic, pathlib.Path(folder, f"{topic}.jsonl"))
        for topic in topics or [path.stem for path in HERE.glob("*.txt")]
    ]
    sys.exit(any([process.join() or process.exitcode for process in processes]))
