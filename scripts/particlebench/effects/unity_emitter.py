"""A Unity ParticleSystem as an emitter."""

import math
from typing import NamedTuple

from particlebench.cli import InputError
from particlebench.effects.curves import as_range_and_curve, average
from particlebench.effects.unity_curves import MinMaxCurve, between, read_min_max_curve
from particlebench.effects.unity_yaml import Values
from particlebench.effects.workload import (MOST_BURSTS, MOST_PARTICLES, Burst, Emitter, Range,
                                            count_with_mean)

_DEFAULT_CAP = 1000
_SHORTEST_INTERVAL = 0.0001
_SLOWEST_SPEED = 1e-9
_IGNORED_MODULES = {"CollisionModule": "early death by collision is ignored",
                    "TriggerModule": "early death by a trigger is ignored",
                    "LifetimeByEmitterSpeedModule": "Lifetime by Emitter Speed is ignored"}


class LeftOut(Exception):
    """Why a system spawns nothing by itself."""


class _BurstSlot(NamedTuple):
    time: float
    size: MinMaxCurve
    cycles: float = 1
    interval: float = 0
    probability: float = 1


def as_emitter(name: str, system: Values) -> Emitter:
    initial, emission = system.child("InitialModule"), system.child("EmissionModule")
    length = max(system.number("lengthInSec"), _SHORTEST_INTERVAL)
    speed = system.number("simulationSpeed", system.number("speed", 1))
    cap = int(initial.number("maxNumParticles", _DEFAULT_CAP))
    if not emission.number("enabled"):
        raise LeftOut("its Emission module is off")
    if speed < _SLOWEST_SPEED or cap < 1:
        raise LeftOut(f"its {'Max Particles' if cap < 1 else 'Simulation Speed'} is 0")

    # The largest int stands for no cap.
    emitter = Emitter(name, min(cap, MOST_PARTICLES), Range(), loop=system.number("looping") != 0)
    if "maxNumParticles" not in initial:
        emitter.notes.append(f"maxNumParticles is missing, so the cap is taken as {cap:,}")
    emitter.duration = Range(length / speed, length / speed)
    life, emitter.life_curve = _fit(read_min_max_curve(initial, "startLifetime"), emitter.notes)
    emitter.life = life.times(1 / speed)
    by_time, by_distance = _rates(emission)
    _set_rate(emitter, by_time, speed)
    bursts = _bursts(_burst_slots(emission), length, emitter.notes)
    emitter.bursts = [Burst(time / speed, count) for time, count in bursts]

    moves = any(by_distance.at(time).high > 0 for time in by_distance.corners())
    if emitter.rate.high == 0 and not emitter.bursts:
        raise LeftOut("it emits only over distance, and the file gives no speed" if moves
                      else "it has no rate and no bursts")
    if moves:
        emitter.notes.append("Rate over Distance is ignored, since the file gives no speed")
    _set_delay(emitter, system, speed)
    if system.number("ringBufferMode", 0):
        _keep_until_replaced(emitter, length / speed)
    if emitter.loop and not (emitter.bursts or emitter.rate_curve or emitter.life_curve):
        emitter.loop, emitter.duration = False, None
    emitter.notes += [note for module, note in _IGNORED_MODULES.items()
                      if module in system and system.child(module).number("enabled")]
    return emitter


def _fit(value: MinMaxCurve, notes: list[str]) -> tuple[Range, list[tuple[float, float]]]:
    if value.is_curved:
        notes.append("a curve is followed in straight pieces, without tangent weights")
    return as_range_and_curve(value.at, value.corners())


def _rates(emission: Values) -> tuple[MinMaxCurve, MinMaxCurve]:
    """Over time, and over distance."""
    none = between(0, 0)
    if "rate" in emission:
        rate = read_min_max_curve(emission, "rate")
        return (none, rate) if emission.number("m_Type", 0) else (rate, none)
    by_time = read_min_max_curve(emission, "rateOverTime")
    if "rateOverDistance" not in emission:
        return by_time, none
    return by_time, read_min_max_curve(emission, "rateOverDistance")


def _set_rate(emitter: Emitter, by_time: MinMaxCurve, speed: float) -> None:
    rate, emitter.rate_curve = _fit(by_time, emitter.notes)
    emitter.rate = Range(rate.mean, rate.mean).times(speed)
    if rate.spread > 0:
        emitter.notes.append("a random rate is taken at its mean")


def _set_delay(emitter: Emitter, system: Values, speed: float) -> None:
    delay = read_min_max_curve(system, "startDelay").at(0) if "startDelay" in system else Range()
    if not emitter.loop:
        emitter.delay = delay.times(1 / speed)
    elif delay.high > 0 or system.number("prewarm", 0):
        emitter.notes.append("Start Delay and Prewarm are ignored, since a loop is timed once warm")


def _burst_slots(emission: Values) -> list[_BurstSlot]:
    count = max(int(emission.number("m_BurstCount")), 0)
    if count > MOST_BURSTS // 2:
        raise InputError(f"{emission.where}m_BurstCount is over the limit of {MOST_BURSTS // 2}")
    if "m_Bursts" not in emission:
        return [_numbered_slot(emission, index) for index in range(count)]
    slots = emission.children("m_Bursts")[:count]
    if len(slots) < count:
        raise InputError(f"{emission.where}m_Bursts is short of m_BurstCount; is it truncated?")
    return [_listed_slot(slot) for slot in slots]


def _numbered_slot(emission: Values, index: int) -> _BurstSlot:
    least = emission.number(f"cnt{index}")
    most = emission.number(f"cntmax{index}", least)
    return _BurstSlot(emission.number(f"time{index}"), between(least, most))


def _listed_slot(slot: Values) -> _BurstSlot:
    return _BurstSlot(
        slot.number("time"),
        between(slot.number("minCount"), slot.number("maxCount")) if "minCount" in slot
        else read_min_max_curve(slot, "countCurve"),
        slot.number("cycleCount", 1),
        slot.number("repeatInterval", 0),
        min(max(slot.number("probability", 1), 0), 1))


def _bursts(slots: list[_BurstSlot], length: float, notes: list[str]) -> list[Burst]:
    bursts = []
    for slot in slots:
        interval = max(slot.interval, _SHORTEST_INTERVAL)
        fitting = math.ceil((length - slot.time) / interval - 1e-6)
        repeats = min(int(slot.cycles), fitting) if slot.cycles >= 1 else fitting
        if repeats < 1:
            notes.append("a burst after the end of the cycle is left out")
            continue
        stride = -(-repeats // (MOST_BURSTS // len(slots)))
        if stride > 1:
            notes.append(f"repeats of a burst are merged, to keep within {MOST_BURSTS:,} bursts")
        if slot.probability < 1:
            notes.append("a burst with a probability always fires, with its count scaled by it")
        for first in range(0, repeats, stride):
            time = slot.time + first * interval
            count = slot.size.at(time / length).times(min(stride, repeats - first))
            if slot.probability < 1:
                count = count_with_mean(count.mean * slot.probability)
            if count.high >= 0.5:
                bursts.append(Burst(time, count))
    return sorted(bursts)


def _keep_until_replaced(emitter: Emitter, cycle: float) -> None:
    if not emitter.loop:
        emitter.notes.append("Ring Buffer Mode is ignored, so particles die at the end of life")
        return
    births = emitter.rate.mean * average(emitter.rate_curve) * cycle
    births += sum(burst.size.mean for burst in emitter.bursts)
    life = cycle * emitter.cap / max(births, 1e-9)
    emitter.life, emitter.life_curve = Range(life, life), []
    emitter.notes.append("Ring Buffer Mode is taken as a life that just fills the cap")
