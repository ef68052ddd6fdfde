"""Turns a user's file into text."""

import charset_normalizer

ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def decode(data: bytes) -> str | None:
    """None if the bytes are in none of the encodings that editors and spreadsheets save."""
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    return None if match is None else str(match)
