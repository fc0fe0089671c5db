"""Read-only arrays over files. A mapping ends with the last array that looks at it."""

import ctypes
import mmap
import os
import sys
import weakref
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

if sys.platform == "win32":

    def _map(descriptor: int, size: int) -> memoryview:
        return memoryview(mmap.mmap(descriptor, size, access=mmap.ACCESS_READ))

else:
    # Before Python 3.13 `mmap` keeps a descriptor for each mapping, and a server maps hundreds of files.
    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.mmap.restype = ctypes.c_ssize_t
    _libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]
    _libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]

    class _Mapping:
        """NumPy keeps it as the base of every array over it."""

        def __init__(self, descriptor: int, size: int) -> None:
            address = _libc.mmap(None, size, mmap.PROT_READ, mmap.MAP_SHARED, descriptor, 0)
            if address == -1:
                raise OSError(code := ctypes.get_errno(), os.strerror(code))
            self.__array_interface__ = {
                "version": 3,
                "shape": (size,),
                "typestr": "u1",
                "data": (address, True),
            }
            weakref.finalize(self, _libc.munmap, address, size).atexit = False  # Threads may still read.

    def _map(descriptor: int, size: int) -> memoryview:
        return np.asarray(_Mapping(descriptor, size)).data


def map_array(path: Path, kind: DTypeLike) -> NDArray[Any]:
    """The whole file. Writes to it are seen, and reading past its end after a cut kills the process."""
    with path.open("rb", 0) as file:
        size = os.fstat(file.fileno()).st_size
        return np.frombuffer(_map(file.fileno(), size) if size else b"", kind)
