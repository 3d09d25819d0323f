"""Reads an association's socket in pynetdicom's place.

pynetdicom reads 4 kB at a time, copies each fragment of a film several times, waits for ever in mid-PDU, and gathers a
message in memory whatever its size. This reader adds the fragments between a file's first and last to the message
itself, and passes every other PDU on.
"""

import socket
import struct
import time
from io import BytesIO

from pynetdicom.association import Association

# Some senders ignore the size that was agreed.
_LARGEST_PDU = 64 << 20
_LARGEST_COMMAND = 1 << 20
_HEADER = struct.Struct(">BxL")
_P_DATA = 4
# The length of a PDU's first value, which counts the two bytes after it, and the flags for "command" and "last".
_VALUE = struct.Struct(">LxB")
_VALUE_LENGTH_BYTES = 4
# pynetdicom keeps its timers, and can abort, only between the PDUs that it sees.
_MOST_SECONDS_UNSEEN = 0.5


class PduReader:
    def __init__(self, association: Association, largest_data_set: int) -> None:
        wrapper = association.dul.socket
        assert wrapper and wrapper.socket
        self._association, self._socket, self._largest = association, wrapper.socket, largest_data_set
        self._socket.settimeout(association.network_timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._buffer = memoryview(bytearray())
        self._body: memoryview | None = None
        self.has_overflowed = False
        """A data set grew past the limit, and its start was thrown away."""
        wrapper.recv = self._receive

    def _receive(self, nr_bytes: int) -> bytearray:
        """pynetdicom asks for a header and then for its body, and takes an OSError for a closed connection."""
        if self._body is not None:
            body, self._body = self._body, None
            return bytearray(body)
        deadline = time.monotonic() + _MOST_SECONDS_UNSEEN
        while True:
            header = bytearray(self._read(_HEADER.size))
            kind, length = _HEADER.unpack(header)
            if length > _LARGEST_PDU:
                raise ConnectionAbortedError
            body = self._read(length)
            self._keep_to_limits()
            if not (kind == _P_DATA and time.monotonic() < deadline and self._absorb(body)):
                self._body = body
                return header

    def _read(self, size: int) -> memoryview:
        """Good until the next call."""
        if size > len(self._buffer):
            self._buffer = memoryview(bytearray(size))
        filled = 0
        while filled < size:
            if not (count := self._socket.recv_into(self._buffer[filled:size])):
                raise ConnectionResetError
            filled += count
        return self._buffer[:size]

    def _keep_to_limits(self) -> None:
        if message := self._association.dimse.message:
            if message.encoded_command_set.tell() > _LARGEST_COMMAND:
                raise ConnectionAbortedError
            if message.data_set and message.data_set.tell() > self._largest:
                message.data_set, self.has_overflowed = BytesIO(), True

    def _absorb(self, body: memoryview) -> bool:
        message = self._association.dimse.message
        # A PDU that pynetdicom has yet to handle must reach the message first.
        if not (message and message.data_set and self._association.dul.event_queue.empty()):
            return False
        if len(body) < _VALUE.size or _VALUE.unpack_from(body) != (len(body) - _VALUE_LENGTH_BYTES, 0):
            return False
        message.data_set.write(body[_VALUE.size :])
        return True
