"""Turns a user's file into text."""

import json


def decode(data: bytes) -> str:
    """Any Unicode encoding. Other bytes become escapes: a guess could garble a sound file."""
    return data.decode(json.detect_encoding(data), "backslashreplace")
