"""Python loads this first under `wsfuzz run --instrument`.

It counts each step from one line to the next in AFL's shared map. The standard
library is left out, since its event loop would drown the rest.
"""

import ctypes
import os
import sys
import sysconfig
import threading
import zlib
from types import FrameType
from typing import Any, Dict, Optional

COUNTERS = 1 << 16
STANDARD = (sysconfig.get_path("stdlib"), "<")

shmat = ctypes.CDLL(None).shmat
shmat.restype = ctypes.c_void_p
counters = memoryview((ctypes.c_ubyte * COUNTERS).from_address(
    shmat(int(os.environ["__AFL_SHM_ID"]), None, 0))).cast("B")
file_hashes: Dict[str, Optional[int]] = {}


def trace_call(frame: FrameType, _event: str, _argument: Any) -> Any:
    name = frame.f_code.co_filename
    if name not in file_hashes:
        is_standard = name.startswith(STANDARD) and "-packages" not in name
        file_hashes[name] = (
            None if is_standard else zlib.crc32(os.fsencode(name)))
    file_hash = file_hashes[name]
    if file_hash is None:
        return None
    previous = 0

    def trace_line(frame: FrameType, _event: str, _argument: Any) -> Any:
        nonlocal previous
        line = frame.f_lineno or 0
        index = hash((file_hash, previous, line)) % COUNTERS
        counters[index] = min(counters[index] + 1, 255)
        previous = line
        return trace_line

    return trace_line


threading.settrace(trace_call)
sys.settrace(trace_call)
