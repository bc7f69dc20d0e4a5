"""Python runs this as it starts under Wine. It corrects the one fault of Wine's that we meet.

A serial read that times out is a short read on Windows, but Wine reports it as an error.
"""

import sys

_ERROR_TIMEOUT = 1460

if sys.platform == "win32":
    from serial import win32

    _wines_result = win32.GetOverlappedResult

    def _result_as_on_windows(*arguments: object) -> bool:
        return bool(_wines_result(*arguments)) or win32.GetLastError() == _ERROR_TIMEOUT

    win32.GetOverlappedResult = _result_as_on_windows  # type: ignore[assignment]
