"""Turns a user's file into text."""

import json


def decode(data: bytes) -> str:
    """Any Unicode encoding, or else Windows-1252, which is what Excel saves.

    A detector that goes by letter frequencies takes a short file with an emoji for something else.
    """
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
