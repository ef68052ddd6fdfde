"""libGDX loops of a few frames, where frames fall on the curves differently in each cycle."""

from collections.abc import Iterator

from particlebench.effects.curves import interpolate
from particlebench.effects.workload import FRAME, Curve, Emitter

_LONGEST_CYCLE = 12 * FRAME
_FRAMES = 600


def is_short_loop(emitter: Emitter) -> bool:
    duration = emitter.duration
    return emitter.loop and duration is not None and 0 < duration.mean < _LONGEST_CYCLE


def flatten_curves(emitter: Emitter) -> None:
    """Replaces the curves with the mean rate and life that the engine's loop gets from them."""
    assert emitter.duration is not None
    saved = births = life_factors = 0.0
    for progress in _progress_by_frame(emitter.duration.mean * 1000):
        saved += FRAME
        rate = emitter.rate.mean * _factor(emitter.rate_curve, progress)
        if count := int(saved * rate):
            saved -= count / rate
            births += count
            life_factors += count * _factor(emitter.life_curve, progress)
    if births:
        if emitter.rate_curve:
            emitter.rate = emitter.rate.times(births / (emitter.rate.mean * _FRAMES * FRAME))
        emitter.life = emitter.life.times(life_factors / births)
        emitter.rate_curve, emitter.life_curve = [], []


def _progress_by_frame(milliseconds: float) -> Iterator[float]:
    """The timer counts whole milliseconds, and a frame either advances it or starts a cycle."""
    timer = 0.0
    for frame in range(_FRAMES):
        elapsed = int((frame + 1) * FRAME * 1000) - int(frame * FRAME * 1000)
        timer += elapsed if timer < milliseconds else -milliseconds
        yield timer / milliseconds


def _factor(curve: Curve, progress: float) -> float:
    if not curve:
        return 1
    times, factors = zip(*curve)
    return interpolate(times, factors, progress)
