"""Starling .pex files."""

from xml.etree.ElementTree import Element

from particlebench.cli import InputError
from particlebench.effects.fields import Fields
from particlebench.effects.workload import LONGEST_LIFE, Effect, Emitter, Range

MOST_PARTICLES = 16383
SHORTEST_LIFESPAN = 0.01


def read(root: Element) -> Effect:
    fields = Fields()
    for element in root:
        text = f"<{element[0].tag}>" if len(element) else element.text or ""
        fields.add(element.tag, element.get("value", text))
    effect = Effect("Starling")

    cap = int(fields.number("maxParticles"))
    if cap < 2:
        raise InputError(f"maxParticles is {cap}, and Starling spawns nothing with fewer than 2")
    if cap > MOST_PARTICLES:
        cap = MOST_PARTICLES
        effect.notes.append(f"maxParticles is cut to Starling's limit of {cap:,}")
    lifespan = fields.number("particleLifeSpan")
    if lifespan < SHORTEST_LIFESPAN:
        lifespan = SHORTEST_LIFESPAN
        effect.notes.append(f"the lifespan is raised to Starling's least, {lifespan} s")

    variance = abs(fields.number("particleLifespanVariance", 0))
    life = Range(max(lifespan - variance, 0), lifespan + variance)
    rate = (cap - 1) / min(lifespan, LONGEST_LIFE)
    if variance > lifespan:
        surviving = life.high / (2 * variance)
        effect.notes.append(
            f"{1 - surviving:.0%} of the {rate:g} draws a second have no life and take no slot, "
            "so the rate leaves them out")
        rate *= surviving

    emitter = Emitter("emitter", cap, life, rate=Range(rate, rate))
    duration = fields.number("duration", -1)
    if duration == 0:
        raise InputError("duration is 0, so Starling emits nothing; a negative one is endless")
    if duration > 0:
        emitter.duration = Range(duration, duration)
        effect.notes.append(
            "the duration is used, though Starling's start() is endless unless the game passes it")
    if "duration" not in fields:
        effect.notes.append("duration is missing, so it is taken as endless")
    if "particleLifespanVariance" not in fields:
        effect.notes.append("particleLifespanVariance is missing, so it is taken as 0")
    if "emissionRate" in fields:
        effect.notes.append("emissionRate is ignored, as Starling ignores it")
    effect.emitters.append(emitter)
    return effect
