"""Decodes OTLP requests and encodes their replies, as OpenTelemetry's protocol for HTTP specifies."""

import gzip
import io
import json
import zlib

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from redraft.errors import RedraftError
from redraft.exchange.rows import Data, require_storable

_PROTOBUF = "application/x-protobuf"


class TooLarge(RedraftError):
    pass


def _is_protobuf(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith((_PROTOBUF, "application/protobuf"))


def decode_request(request: Request, body: bytes, limit: int) -> Data:
    """Return the request in the form of OTLP's JSON."""
    try:
        encoding = request.headers.get("content-encoding", "identity").lower()
        if encoding == "gzip":
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit + 1)
        elif encoding == "deflate":
            body = zlib.decompressobj().decompress(body, limit + 1)
        if len(body) > limit:
            raise TooLarge(f"A request may unpack to {limit >> 20} MB. Send fewer spans at a time.")
        # JSON has no NaN, so OTLP's JSON writes it as a word.
        data = (
            MessageToDict(ExportTraceServiceRequest.FromString(body))
            if _is_protobuf(request)
            else json.loads(body, parse_constant=str)
        )
        if not isinstance(data, dict) or (data and not isinstance(data.get("resourceSpans"), list)):
            raise ValueError("it has no resourceSpans")
        return require_storable(data)
    except (DecodeError, ValueError, RecursionError, OSError, EOFError, zlib.error) as error:
        raise RedraftError(
            f"The body is not OTLP ({error}). Send protobuf or JSON, with its Content-Type."
        ) from None


def encode_reply(request: Request, reply: Response) -> Response:
    """Return one of the API's replies as OTLP has it: empty, or a Status with the error's message."""
    message = json.loads(bytes(reply.body)).get("error")
    headers = {name: value for name, value in reply.headers.items() if not name.startswith("content-")}
    if _is_protobuf(request):
        return Response(Status(message=message).SerializeToString(), reply.status_code, headers, _PROTOBUF)
    return JSONResponse({"message": message} if message else {}, reply.status_code, headers)
