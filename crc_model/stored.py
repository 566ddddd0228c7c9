"""Values as versioned JSON: data only, and validated in full on the way in."""

import json
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from .errors import CrcError

T = TypeVar("T")
VERSION = 1


def to_json(value: Any) -> str:
    fields = TypeAdapter(type(value)).dump_python(value, mode="json")
    return json.dumps({"version": VERSION, **fields}, indent=1) + "\n"


def from_json(kind: type[T], text: bytes, name: str) -> T:
    try:
        fields = json.loads(text)
        if not isinstance(fields, dict) or "version" not in fields:
            raise ValueError("it has no format version")
        if (version := fields.pop("version")) != VERSION:
            raise CrcError(
                f"{name} has format version {version!r}, but this crc-fpga reads version "
                f"{VERSION}. Upgrade crc-fpga."
            )
        return TypeAdapter(kind).validate_json(json.dumps(fields), strict=True, extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".lstrip(": ")
    except CrcError:
        raise
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise CrcError(f"{name} is damaged ({cause.rstrip('.')}). Restore it, or compile again.")
