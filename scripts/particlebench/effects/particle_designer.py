"""Particle Designer .plist files, as cocos2d and axmol play them."""

import math
import plistlib
from xml.etree.ElementTree import Element

from particlebench.cli import InputError
from particlebench.effects.fields import Fields, printable
from particlebench.effects.workload import LONGEST_LIFE, Effect, Emitter, NoParticles, Range

ENDLESS = -1


def read_binary(data: bytes) -> Effect:
    try:
        document = plistlib.loads(data, fmt=plistlib.FMT_BINARY)
    except (ValueError, TypeError, OverflowError, RecursionError, MemoryError):
        raise InputError("is a truncated or damaged binary plist") from None
    fields = Fields()
    if isinstance(document, dict):
        for key, value in document.items():
            if isinstance(key, str):
                fields.add(key, _as_text(value))
    return _read(fields)


def read_xml(root: Element) -> Effect:
    """Does without plistlib, which refuses a decimal comma even in a key of no interest."""
    dictionary = root if root.tag == "dict" else root.find("dict")
    children = [] if dictionary is None else list(dictionary)
    fields = Fields()
    for key, value in zip(children, [*children[1:], Element("/dict")]):
        if key.tag == "key":
            is_scalar = value.tag in ("real", "integer", "string") and len(value) == 0
            fields.add(key.text or "", (value.text or "") if is_scalar else f"<{value.tag}>")
    return _read(fields)


def _as_text(value: object) -> str:
    # No number of more than 128 bits is valid, and a very long one cannot be printed.
    if isinstance(value, (str, float)) or (isinstance(value, int) and value.bit_length() <= 128):
        return str(value)
    return f"<{printable(type(value).__name__)}>"


def _read(fields: Fields) -> Effect:
    if "maxParticles" not in fields:
        raise NoParticles("is a plist with no maxParticles, so it is not a particle effect")
    cap = int(fields.number("maxParticles"))
    lifespan = fields.number("particleLifespan", 0)
    variance = abs(fields.number("particleLifespanVariance", 0))
    rate = fields.number("emissionRate", 0)
    if cap < 1:
        raise InputError(f"maxParticles is {cap}, so the effect spawns nothing")
    if rate < 0 or (rate == 0 and lifespan < 0):
        key = "emissionRate" if rate < 0 else "particleLifespan"
        raise InputError(f"{key} is negative, so the effect spawns nothing")

    emitter = Emitter("emitter", cap, Range(lifespan - variance, lifespan + variance))
    effect = Effect("Particle Designer", [emitter])
    effect.notes += [f"{key} is missing, so it is 0, as in the engine"
                     for key in ("particleLifespan", "particleLifespanVariance", "duration")
                     if key not in fields]
    if rate > 0 and not math.isclose(rate * lifespan, cap, rel_tol=0.01):
        other = f"emit {cap / lifespan:g} a second" if lifespan > 0 else "fill every free slot"
        effect.notes.append(
            f"engines differ: emissionRate {rate:g} is used, as in cocos2d-objc and Cocos Creator; "
            f"cocos2d-x and axmol ignore it and {other}, so remove the key to match them")
    if rate == 0 and lifespan == 0:
        emitter.min_live = cap
        effect.notes.append("a lifespan of 0 fills every free slot in each active frame")
    else:
        rate = rate or cap / min(lifespan, LONGEST_LIFE)
        emitter.rate = Range(rate, rate)

    duration = fields.number("duration", 0)
    if duration != ENDLESS:
        emitter.duration = Range(duration, duration)
        if duration <= 0:
            effect.notes.append(f"a duration of {duration:g} emits for one frame; -1 is endless")
    return effect
