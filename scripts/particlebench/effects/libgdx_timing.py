"""Where libGDX's frames change what an emitter does: after a pause, and in a loop of a few frames.

The engine saves up time, not particles, until the time is worth a particle at the current rate.
So what it saved while the rate was at or near 0 is paid out at once when the rate rises. In a short
loop, frames fall on the curves differently in each cycle.
"""

import bisect
import math
from collections import defaultdict
from collections.abc import Iterator

from particlebench.effects.curves import interpolate
from particlebench.effects.workload import FRAME, Burst, Curve, Emitter, Range

# Where a frame falls on a slope decides the rate that the saved time is paid at.
_FRAME_PHASES = (0.125, 0.375, 0.625, 0.875)
_MOST_FRAMES = 3600
# A curve that stays above this share of its peak never saves enough for the smallest burst.
_NEAR_PAUSE = 0.2
_SMALLEST_BURST = 4
_LONGEST_CYCLE = 12 * FRAME
_FRAMES = 600


def bursts_after_pauses(emitter: Emitter) -> list[Burst]:
    curve, rate, duration = emitter.rate_curve, emitter.rate, emitter.duration
    if duration is None or not curve or min(factor for _, factor in curve) > _NEAR_PAUSE:
        return []
    rises = _starts_of_rises(curve)
    counts: dict[int, list[float]] = defaultdict(lambda: [0.0] * len(_FRAME_PHASES))
    moments: dict[int, float] = defaultdict(float)
    for index, phase in enumerate(_FRAME_PHASES):
        for progress, count in _payouts(emitter, duration.mean, phase):
            rise = bisect.bisect_right(rises, progress)
            counts[rise][index] += count
            moments[rise] += progress * count

    bursts = []
    for rise, by_phase in sorted(counts.items()):
        mean = sum(by_phase) / len(by_phase)
        if mean >= _SMALLEST_BURST:
            spread = min(mean - min(by_phase), max(by_phase) - mean)
            spread = max(spread, mean * rate.spread / rate.mean)
            # Timed by the shortest cycle, since a burst after a cycle's end is lost.
            time = moments[rise] / sum(by_phase) * duration.low
            bursts.append(Burst(time, Range(round(mean - spread), round(mean + spread))))
    return bursts


def note_on_silent_cycles(emitter: Emitter) -> list[str]:
    """A workload draws each cycle on its own, so a burst cannot depend on the cycle before."""
    assert emitter.duration is not None
    most = min(int(emitter.rate.high * emitter.duration.high), emitter.cap)
    if most < 1:
        return []
    return [
        "a cycle can draw a rate of 0, and libGDX pays its time out in the next, as up to "
        f"{most:,} particles for each silent cycle; that is left out, so the peak may be higher"]


def _starts_of_rises(curve: Curve) -> list[float]:
    rising = [after > before for (_, before), (_, after) in zip(curve, curve[1:])]
    return [time for (time, _), was, now in zip(curve, [False, *rising], rising) if now and not was]


def _payouts(emitter: Emitter, seconds: float, phase: float) -> Iterator[tuple[float, float]]:
    """The progress, and the particles beyond rate times dt, of each frame whose rate has risen."""
    frames = min(max(math.ceil(seconds / FRAME), 1), _MOST_FRAMES)
    dt = max(seconds / frames, FRAME)
    times, factors = zip(*emitter.rate_curve)
    peak = emitter.rate.mean
    progresses = [(frame + phase) / frames for frame in range(frames)]
    rates = [peak * interpolate(times, factors, progress) for progress in progresses]
    saved = previous = 0.0
    # A loop starts with what the cycle before it saved.
    for counted in (False, True) if emitter.loop else (True,):
        for progress, rate in zip(progresses, rates):
            if counted and rate > previous and saved > 0:
                yield progress, saved * (rate - previous)
            saved = (saved + dt) % (1 / rate) if rate > 0 else saved + dt
            previous = rate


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
