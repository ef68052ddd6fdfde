"""libGDX 2D .p files, whose times are in milliseconds."""

import math
import re
from dataclasses import dataclass, field, replace

from particlebench.cli import InputError
from particlebench.effects.curves import as_range_and_curve
from particlebench.effects.fields import Fields, printable
from particlebench.effects.libgdx_timing import (
    bursts_after_pauses, flatten_curves, is_short_loop, note_on_silent_cycles)
from particlebench.effects.libgdx_values import (ScaledValue, read_range, read_scaled_value,
                                                 truncated)
from particlebench.effects.workload import FRAME, Burst, Effect, Emitter, Range

MILLISECOND = 0.001
MOST_LINES = 200_000

_SHORT_CYCLE = 30 * FRAME
_FIRST_PARTICLE = Burst(0, Range(1, 1))
_FIRST_HEADER = re.compile(r"(?:^|[\r\n])[ \t]{0,20}- *(delay|duration) *-", re.IGNORECASE)
_IMAGE_SECTIONS = ("image path", "image paths")


@dataclass
class _EmitterText:
    name: str
    sections: dict[str, Fields] = field(default_factory=dict)

    def section(self, title: str) -> Fields:
        if title.lower() not in self.sections:
            raise InputError(f"emitter '{self.name}' has no {title} section; is it truncated?")
        return self.sections[title.lower()]

    def active_section(self, title: str) -> Fields | None:
        section = self.sections.get(title.lower())
        return section if section is not None and section.flag("active") else None


def recognises(text: str) -> bool:
    return _FIRST_HEADER.search(text, 0, 4096) is not None


def read(text: str) -> Effect:
    effect = Effect("libGDX")
    for source in _split_emitters(text):
        notes = [f"it has no {title} section, so that is taken as off"
                 for title in ("Delay", "Life Offset")
                 if title.lower() not in source.sections]
        emitter = _read_emitter(source, notes)
        if emitter is None:
            effect.notes.append(f"{source.name}: left out, since its Count max is 0")
        else:
            effect.emitters.append(replace(emitter, notes=notes))
    return effect


def _split_emitters(text: str) -> list[_EmitterText]:
    lines = [line.strip() for line in text.split("\n", MOST_LINES)]
    if len(lines) > MOST_LINES:
        raise InputError(f"is over the limit of {MOST_LINES:,} lines")
    emitters: list[_EmitterText] = []
    title = ""
    paragraphs: list[str] = []  # the last line of each, since the last header
    for previous, line in zip(["", *lines], lines):
        if len(line) > 2 and line.startswith("-") and line.endswith("-") and line.strip("- "):
            title = " ".join(line.strip("-").lower().split())
            if title == "delay" or not emitters:
                named = len(paragraphs) > 1 or (paragraphs and (previous or not emitters))
                name = printable(paragraphs[-1]) if named else f"emitter {len(emitters) + 1}"
                emitters.append(_EmitterText(name))
            where = f"emitter '{emitters[-1].name}', {printable(title.title())}: "
            emitters[-1].sections.setdefault(title, Fields(where))
            paragraphs = []
        elif line:
            if previous and paragraphs:
                paragraphs.pop()
            paragraphs.append(line)
            if emitters:
                emitters[-1].sections[title].add(*_key_and_value(line))
    if not emitters:
        raise InputError("has no complete section header; is it truncated?")
    _check_ending(emitters[-1], title, paragraphs)
    return emitters


def _key_and_value(line: str) -> tuple[str, str]:
    """A line with no colon is its own value, which is refused if its first word is asked for."""
    key, colon, value = line.partition(":")
    return (key, value) if colon else (re.split(r"\W", line, maxsplit=1)[0], line)


def _check_ending(last: _EmitterText, title: str, paragraphs: list[str]) -> None:
    """A cut after the sections that matter could still have lost later emitters."""
    if title in _IMAGE_SECTIONS:
        if len(paragraphs) > 1:
            raise InputError(f"is truncated at the start of the emitter after '{last.name}'")
    elif "transparency" in last.sections:
        raise InputError(f"is truncated: emitter '{last.name}' ends before its Image Paths")


def _read_emitter(source: _EmitterText, notes: list[str]) -> Emitter | None:
    count = source.section("Count")
    cap = int(count.number("max"))
    emitter = Emitter(source.name,
                      cap,
                      life=Range(),
                      min_live=max(0, min(int(count.number("min")), cap)),
                      loop=source.section("Options").flag("continuous"))
    duration = read_range(source.section("Duration"), "low").times(MILLISECOND)
    emitter.duration = duration
    if (delay := source.active_section("Delay")) is not None:
        emitter.delay = read_range(delay, "low").times(MILLISECOND)
    instant = duration.high <= 0
    lead = 0 if is_short_loop(emitter) else _timer_lead(duration)
    _read_rate(source, emitter, lead, notes)
    _read_life(source, emitter, lead, notes)

    if cap < 1:
        return None
    if (instant and not emitter.loop) or (emitter.rate.high == 0 and emitter.min_live == 0):
        notes.append("it spawns only the one particle of libGDX's first update")
        return replace(
            emitter, rate=Range(), rate_curve=[], min_live=0, loop=False, bursts=[_FIRST_PARTICLE])
    if is_short_loop(emitter) and (emitter.rate_curve or emitter.life_curve):
        flatten_curves(emitter)
        notes.append("its loop is a few frames long, so its curves are taken at their 60 Hz mean")
    emitter.bursts = bursts_after_pauses(emitter)
    if emitter.bursts:
        notes.append("libGDX pays out the time of a pause as a burst, sized here for 60 Hz")
    if emitter.loop:
        notes.append("the one extra particle of libGDX's first update is ignored")
    else:
        emitter.bursts.insert(0, _FIRST_PARTICLE)
    return emitter


def _timer_lead(duration: Range) -> float:
    """libGDX advances its timer before it reads a curve, which only a short cycle notices."""
    if duration.mean <= 0:
        return math.inf  # the engine's progress is not a number, which selects the last point
    return FRAME / duration.mean if duration.mean < _SHORT_CYCLE else 0


def _read_rate(source: _EmitterText, emitter: Emitter, lead: float, notes: list[str]) -> None:
    value = read_scaled_value(source.section("Emission")).read_ahead(lead)
    value = replace(value, low=truncated(value.low), high=truncated(value.high))
    rate, emitter.rate_curve = as_range_and_curve(value.at, value.corners())
    emitter.rate = rate if rate.low >= 0 else Range(0, 2 * rate.clamped_mean)
    if rate.low < 0 or not _fits_one_draw(value):
        notes.append("Emission keeps its mean, but its spread is approximate")
    if emitter.loop and all(value.at(time).low <= 0 for time in (0, 1, *value.corners())):
        notes += note_on_silent_cycles(emitter)


def _read_life(source: _EmitterText, emitter: Emitter, lead: float, notes: list[str]) -> None:
    section = source.section("Life")
    life = read_scaled_value(section).read_ahead(lead)
    per_particle = life.is_random and section.flag("independent", False)
    offset = ScaledValue()
    if (offset_section := source.active_section("Life Offset")) is not None:
        offset = read_scaled_value(offset_section).read_ahead(lead)
        per_particle |= offset.is_random and offset_section.flag("independent", False)
        notes.append("Life Offset is taken off the life, with an approximate spread")
    elif not _fits_one_draw(life):
        notes.append("Life keeps its mean, but its spread is approximate")

    def remaining(progress: float) -> Range:
        age = offset.at(progress).within(0, float("inf"))
        return life.at(progress).plus(age.times(-1)).times(MILLISECOND)

    emitter.life, emitter.life_curve = as_range_and_curve(
        remaining, life.corners() + offset.corners())
    emitter.life_per_cycle = not per_particle


def _fits_one_draw(value: ScaledValue) -> bool:
    constant = len(set(value.scaling)) == 1
    one_end_fixed = value.low.spread == 0 or value.high.spread == 0
    return not value.is_random or value.low == Range() or (constant and one_end_fixed)
