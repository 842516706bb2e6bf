"""Opening an ONNX graph, and sharing its inputs out between calls."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, redirect_stdout

import onnxruntime

CUDA = "CUDAExecutionProvider"
# Fewer tokens a call wait for the weights to load, and more outgrow the processor's cache.
CALL_TOKENS = 192


def usable_cores() -> int:
    """The cores this process may run on, within a container's CPU quota."""
    from joblib import cpu_count  # slow to import, and one sentence needs no count

    return int(cpu_count())


def open_session(model: str | bytes, device: str = "cpu") -> onnxruntime.InferenceSession:
    # ORT_DISABLE_TELEMETRY does nothing on Windows, or once a program has started the library.
    if os.environ.get("ORT_DISABLE_TELEMETRY") != "0":
        onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # a plan for each shape takes memory and saves no time
    options.log_severity_level = 4  # failures arrive as exceptions
    providers = [CUDA] * (device == "cuda") + ["CPUExecutionProvider"]
    # A fallback would announce itself on standard output, among the results.
    with redirect_stdout(io.StringIO()) if device == "cuda" else nullcontext():
        session = onnxruntime.InferenceSession(
            model, options, providers=providers, enable_fallback=False
        )
    session.disable_fallback()  # ONNX Runtime 1.20 ignores the keyword
    return session


def takes_several(session: onnxruntime.InferenceSession) -> bool:
    """Return whether inputs can share a call, and each get exactly the result that it gets alone.

    A GPU orders its sums by the size of the call.
    """
    return session.get_inputs()[0].shape[0] != 1 and CUDA not in session.get_providers()


def equal_lengths(lengths: Iterable[tuple[int, int]], most: int) -> Iterator[list[int]]:
    """Yield the places, given with their lengths, in calls of about `most` tokens or fewer.

    A call's inputs are equally long, as padding would change the order of attention's sums. The
    longest come first, so that workers finish together.
    """
    places = defaultdict(list)
    for place, length in lengths:
        places[length].append(place)
    for length, own in sorted(places.items(), reverse=True):
        calls = min(len(own), -(-len(own) * length // most))
        yield from (own[call::calls] for call in range(calls))
