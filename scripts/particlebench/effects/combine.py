"""Makes one effect of many, and one that a workload file can hold."""

from dataclasses import replace

from particlebench.effects.curves import average
from particlebench.effects.workload import (FRAME, LARGEST_WORKLOAD, LONGEST_TIME, MOST_EMITTERS,
                                            Effect, Emitter, Range, workload_text)

_ROOM_FOR_THE_NAME = 4096


def merged(effects: dict[str, Effect]) -> Effect:
    """Each emitter and note is named after the key of its effect."""
    formats = sorted({effect.format_name for effect in effects.values()})
    whole = Effect(" and ".join(formats), files=len(effects))
    for label, effect in effects.items():
        whole.emitters += [replace(each, name=f"{label}: {each.name}") for each in effect.emitters]
        whole.unfollowed += effect.unfollowed
        whole.notes += [f"{label}: {note}" for note in effect.notes]
    return whole


def replay_one_shots(effect: Effect) -> None:
    """Beside an emitter that never ends, a one-shot would be over before the timing starts."""
    if all(emitter.one_shot for emitter in effect.emitters):
        return
    for emitter in effect.emitters:
        if emitter.one_shot:
            longest = max(emitter.life.high, 0)
            emitter.delay = emitter.delay.plus(Range(longest, longest)).within(0, LONGEST_TIME)
            emitter.loop = True
            emitter.notes.append("a one-shot, replayed in the same container once it has died out")


def keep_busiest(effect: Effect) -> str | None:
    """Leaves out the emitters with the fewest particles, and says so, if a limit is passed."""
    emitters = effect.emitters
    populations = [_population(emitter) for emitter in emitters]
    ranked = sorted(range(len(emitters)), key=lambda index: -populations[index])
    kept, limit = ranked[:MOST_EMITTERS], f"{MOST_EMITTERS} emitters"
    size = _ROOM_FOR_THE_NAME
    for count, index in enumerate(kept):
        size += len(workload_text("", Effect("", [emitters[index]])))
        if size > LARGEST_WORKLOAD:
            kept, limit = kept[:count], f"{LARGEST_WORKLOAD >> 20} MiB"
            break
    if len(kept) == len(emitters):
        return None
    effect.emitters = [emitters[index] for index in sorted(kept)]
    share = sum(populations[index] for index in kept) / (sum(populations) or 1)
    return (
        f"a workload holds at most {limit}, so only the {len(kept)} busiest of {len(emitters):,} "
        f"emitters are kept, with about {share:.0%} of the particles; import fewer files at a time "
        "to measure the rest")


def _population(emitter: Emitter) -> float:
    life = max(emitter.life.clamped_mean * average(emitter.life_curve), FRAME)
    rate = emitter.rate.mean * average(emitter.rate_curve)
    live = rate * life
    if emitter.duration is not None:
        emitting = max(emitter.duration.mean, FRAME)
        births = rate * emitting + sum(burst.size.mean for burst in emitter.bursts)
        live = births * life / (emitter.delay.mean + emitting + (0 if emitter.loop else life))
    return min(max(live, emitter.min_live), emitter.cap)
