"""What an import derived, ignored and approximated, for the user to check."""

from particlebench.effects.workload import Effect, Emitter, Range

MOST_NOTES = 100
_MOST_NAMES = 3


def describe(effect: Effect) -> list[str]:
    count = "effect" if effect.files == 1 else f"effects from {effect.files:,} files"
    return [
        f"{effect.format_name} {count}",
        *(f"{emitter.name}: rate {_rate(emitter)}; life {_life(emitter)}; "
          f"cap {emitter.cap}; {_timing(emitter)}"
          for emitter in effect.emitters),
        *(f"note: {note}" for note in _emitter_notes(effect) + _effect_notes(effect)),
        *[f"warning: instances that are not followed may hold more: {effect.unfollowed:,}"]
        * bool(effect.unfollowed),
        "ignored: motion, size, colour and texture; --kernel and --size set the work per particle"]


def some_of(names: list[str]) -> str:
    others = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {others:,} more" if others > 0 else "")


def _emitter_notes(effect: Effect) -> list[str]:
    names_by_note: dict[str, list[str]] = {}
    for emitter in effect.emitters:
        for note in dict.fromkeys(emitter.notes):
            names_by_note.setdefault(note, []).append(emitter.name)
    return [f"{some_of(names)}: {note}" for note, names in names_by_note.items()]


def _effect_notes(effect: Effect) -> list[str]:
    notes = effect.notes[:MOST_NOTES]
    if len(effect.notes) > MOST_NOTES:
        notes.append(f"{len(effect.notes) - MOST_NOTES:,} more notes are not shown")
    if len({emitter.one_shot for emitter in effect.emitters}) > 1:
        notes.append(
            "beside a looping emitter, a one-shot emitter plays only once, in the untimed warm-up")
    return notes


def _span(value: Range) -> str:
    return f"{value.low:g}" if value.spread == 0 else f"{value.low:g} to {value.high:g}"


def _rate(emitter: Emitter) -> str:
    text = f"{_span(emitter.rate)} a second"
    if emitter.rate_curve:
        text += ", times a curve"
    if emitter.bursts:
        total = Range(*map(sum, zip(*(burst.size for burst in emitter.bursts))))
        bursts = "a burst" if len(emitter.bursts) == 1 else f"{len(emitter.bursts)} bursts"
        text += f", and {_span(total)} in {bursts}"
    if emitter.min_live:
        text += f", topped up to {emitter.min_live} live"
    return text


def _life(emitter: Emitter) -> str:
    life = emitter.life
    text = f"{_span(life.within(0, float('inf')))} s"
    if emitter.life_per_cycle and life.spread > 0:
        text += " per cycle"
    if emitter.life_curve:
        text += ", times a curve"
    if life.high <= 0:
        text += ", all dead at birth"
    elif life.low < 0:
        text += f", {-life.low / (2 * life.spread):.0%} dead at birth"
    return text


def _timing(emitter: Emitter) -> str:
    if emitter.duration is None:
        return "endless"
    text = f"{'loops over' if emitter.loop else 'one shot of'} {_span(emitter.duration)} s"
    return f"{text} after a delay of {_span(emitter.delay)} s" if emitter.delay.high else text
