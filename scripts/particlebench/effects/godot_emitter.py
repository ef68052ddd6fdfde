"""A Godot particle node as an emitter. The node has `amount` slots, each born once in a cycle."""

import math

from particlebench.effects.fields import Fields
from particlebench.effects.workload import (FRAME, LONGEST_LIFE, Burst, Emitter, Range,
                                            count_with_mean)

KEYS = ("amount", "amount_ratio", "lifetime", "lifetime_randomness", "explosiveness", "one_shot",
        "speed_scale", "emitting", "randomness", "preprocess", "fixed_fps")

_DEFAULTS = {"amount": 8, "amount_ratio": 1, "lifetime": 1, "speed_scale": 1}
# Rounding could keep a particle a frame past its cycle, and the cap would then drop its successor.
_LIFE_IN_A_LOOP = 0.999
# A rate over fewer frames than this gives a count that is visibly rounded.
_FEWEST_FRAMES_AT_A_RATE = 15


def reason_to_leave_out(node: Fields) -> str | None:
    for key in _DEFAULTS:
        value = _number(node, key)
        if value <= 0 or (key == "amount" and value < 1):
            return f"its {key} is {value:g}"
    return None


def as_emitter(name: str, node: Fields, material: Fields, on_cpu: bool) -> Emitter:
    slots = int(_number(node, "amount"))
    births = slots * min(_number(node, "amount_ratio"), 1)
    seconds = _number(node, "lifetime") / _number(node, "speed_scale")
    cycle = min(max(seconds, 1e-6), LONGEST_LIFE)
    randomness = _share(material, "lifetime_randomness")
    explosiveness = _share(node, "explosiveness")
    loops = not node.flag("one_shot", False)

    life = Range(cycle * (1 - randomness), cycle)
    emitter = Emitter(name, slots, life.within(0, cycle * _LIFE_IN_A_LOOP) if loops else life)
    if loops and explosiveness == 0:
        # A full emitter frees its slots only on frames.
        rate = births / (cycle if randomness else _frames(cycle) * FRAME)
        emitter.rate = Range(rate, rate)
        if on_cpu and randomness:
            emitter.min_live = slots
            emitter.notes.append("a dead slot restarts at once; the rate of births is approximate")
    else:
        _emit_in_window(emitter, births, cycle * (1 - explosiveness), cycle if loops else None)

    if seconds > LONGEST_LIFE:
        emitter.notes.append(f"life is cut to the limit of {LONGEST_LIFE:g} s")
    if not node.flag("emitting", True):
        emitter.notes.append("emitting is off, and is taken to be turned on by the game")
    emitter.notes += [f"{key} is ignored, since it does not change the count"
                      for key in ("randomness", "preprocess", "fixed_fps")
                      if key in node]
    return emitter


def _emit_in_window(emitter: Emitter, births: float, window: float, period: float | None) -> None:
    frames = _frames(window)
    if frames < _FEWEST_FRAMES_AT_A_RATE:
        born = [math.ceil(emitter.cap * frame / frames) for frame in range(frames + 1)]
        emitter.bursts = [
            Burst(window * frame / frames, count_with_mean((after - before) * births / emitter.cap))
            for frame, (before, after) in enumerate(zip(born, born[1:]))
            if after > before]
    else:
        rate = births / (frames * FRAME)
        emitter.rate = Range(rate, rate)
        if period is not None:
            emitter.rate_curve = [(0, 1), (window / period, 1), (window / period, 0)]
    emitter.loop = period is not None
    emitter.duration = Range(period or window, period or window)


def _frames(seconds: float) -> int:
    return max(math.ceil(seconds / FRAME - 1e-6), 1)


def _number(node: Fields, key: str) -> float:
    return node.number(key, _DEFAULTS[key])


def _share(fields: Fields, key: str) -> float:
    return min(max(fields.number(key, 0), 0), 1)
