"""Splits a multipart/related body as it streams in."""

from collections.abc import Iterable, Iterator

_LARGEST_PART_HEADER = 1 << 16


class BrokenBody(Exception):
    """It ends early, or is not multipart."""


class PartTooLarge(Exception):
    pass


def parts_of(chunks: Iterable[bytes], boundary: bytes, largest: int) -> Iterator[bytes]:
    """Each part's content, once it is whole. Only one is in memory."""
    delimiter = b"\r\n--" + boundary
    buffer, searched, is_preamble = bytearray(b"\r\n"), 0, True
    for chunk in chunks:
        buffer += chunk
        while (end := buffer.find(delimiter, searched)) >= 0:
            if not is_preamble:
                yield _content(buffer, end, largest)
            del buffer[: end + len(delimiter)]
            searched, is_preamble = 0, False
        searched = max(0, len(buffer) - len(delimiter))
        if searched > largest + _LARGEST_PART_HEADER:
            raise PartTooLarge
    if is_preamble or not buffer.startswith(b"--"):
        raise BrokenBody


def _content(buffer: bytearray, end: int, largest: int) -> bytes:
    blank_line = buffer.find(b"\r\n\r\n", 0, end)
    if blank_line < 0:
        raise BrokenBody
    if end - (start := blank_line + 4) > largest:
        raise PartTooLarge
    with memoryview(buffer) as view:
        return bytes(view[start:end])
