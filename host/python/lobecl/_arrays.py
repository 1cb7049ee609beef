"""Other libraries' arrays as NumPy's, and back. None of those libraries is imported here."""

import sys
from typing import Any, Callable, Protocol, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...


Array = Union[ArrayLike, SupportsDLPack]
Result = Any  # an array of the caller's kind


def to_numpy(name: str, value: Any) -> NDArray[Any]:  # noqa: ANN401
    """The same memory, where NumPy has its type."""
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        value = value.detach().resolve_neg()
        # NumPy has neither bfloat16 nor floats of 8 bits.
        if value.is_floating_point() and value.element_size() < 4 and value.dtype != torch.float16:
            value = value.float()
    if not hasattr(value, "__dlpack__"):
        return np.asarray(value)
    try:
        # NumPy's own protocol goes first, since some libraries copy from a GPU through it.
        return np.asarray(value) if hasattr(value, "__array__") else np.from_dlpack(value)
    except (BufferError, RuntimeError, TypeError) as error:
        raise TypeError(f"{name}: expected an array of floats in host memory: {error}") from error


def converter_to(model: object) -> Callable[[NDArray[Any]], Result]:
    """To the model's kind of array. It stays NumPy's if that library has no `from_dlpack`."""
    if isinstance(model, np.ndarray) or not hasattr(model, "__dlpack__"):
        return np.asarray
    libraries = [sys.modules.get(kind.__module__.split(".")[0]) for kind in type(model).__mro__]
    if hasattr(model, "__array_namespace__"):
        libraries.insert(0, model.__array_namespace__())
    for library in libraries:
        if library and hasattr(library, "from_dlpack"):
            return library.from_dlpack  # type: ignore[no-any-return]
    return np.asarray
