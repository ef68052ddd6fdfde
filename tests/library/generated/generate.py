"""Usage: generate.py FIRST_SEED COUNT OUTPUT.cpp
Writes a program that tries random structs, as particles and as vertices, in the SIMD containers."""

import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

WORDS = ["float", "float", "float", "std::int32_t", "std::uint32_t"]
NARROW = ["bool", "std::int8_t", "std::uint8_t", "std::int16_t", "std::uint16_t",
          "Flag"]
OTHER_WORDS = ["Long", "UnsignedLong", "char32_t", "Step"]
UNLISTED = ["char", "std::uint16_t", "float", "double", "std::uint64_t"]
MOST_NUMBERS = 36


@dataclass
class Member:
    name: str
    kind: "str | Struct"
    lengths: list
    listed: bool


@dataclass
class Struct:
    name: str
    members: list = field(default_factory=list)

    def walk(self, path="", listed=True):
        """Yields (path, type, whether a kernel sees it) for each nested struct and number."""
        for member in self.members:
            places = [f"{path}.{member.name}"]
            for length in member.lengths:
                places = [f"{place}[{i}]" for place in places for i in range(length)]
            for place in places:
                yield place, member.kind, listed and member.listed
                if isinstance(member.kind, Struct):
                    yield from member.kind.walk(place, listed and member.listed)

    def numbers(self, only_listed=False):
        return [(path, kind) for path, kind, listed in self.walk()
                if isinstance(kind, str) and (listed or not only_listed)]


class Case:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.space = f"seed{seed}"
        self.structs, self.text, self.lists = [], [], []
        self.packed = seed % 7 == 6
        self.kinds = WORDS + NARROW * (seed % 2) + OTHER_WORDS * (seed % 3 == 2)
        self.particle = self.struct(depth=1 + seed % 4)
        self.vertex = self.struct(depth=1 + seed // 4 % 4)

    def member(self, name, depth, must_nest):
        pick = self.random
        if not must_nest and pick.random() < 0.25:
            return Member(name, pick.choice(UNLISTED), pick.choice([[], [], [3]]), False)
        kind = pick.choice(self.kinds)
        if depth > 1 and (must_nest or pick.random() < 0.3):
            again = self.structs and not must_nest and pick.random() < 0.7
            kind = pick.choice(self.structs) if again else self.struct(depth - 1)
        small = isinstance(kind, str) or len(kind.numbers()) < 5
        lengths = pick.choice([[], [], [], [], [1], [2], [2, 2]]) if small else []
        return Member(name, kind, lengths, True)

    def declare(self, member):
        kind = member.kind if isinstance(member.kind, str) else member.kind.name
        if len(member.lengths) == 1 and not self.packed and self.random.random() < 0.5:
            return f"std::array<{kind}, {member.lengths[0]}> {member.name};"
        plain = isinstance(member.kind, str) and not member.lengths
        default = f" = {member.kind}(1)" if plain and self.random.random() < 0.15 else ""
        aligned = "alignas(16) " if not self.packed and self.random.random() < 0.04 else ""
        bounds = "".join(f"[{length}]" for length in member.lengths)
        return f"{aligned}{kind} {member.name}{bounds}{default};"

    def struct(self, depth):
        made = Struct("")
        count = self.random.randint(2, 4)
        nested = self.random.randrange(count)
        for index in range(count):
            made.members.append(self.member(f"m{index}", depth, index == nested))
            if index != nested and len(made.numbers()) > MOST_NUMBERS // (5 - depth):
                made.members.pop()
        made.name = f"S{len(self.structs)}"
        self.structs.append(made)
        lines = [self.declare(member) for member in made.members]
        in_base = self.random.randrange(len(lines)) if self.random.random() < 0.4 else None
        if in_base is not None:
            self.text.append(f"struct {made.name}Base {{ {' '.join(lines[:in_base])} }};")
        base = "" if in_base is None else f" : {made.name}Base"
        self.text.append(f"struct {made.name}{base} {{ {' '.join(lines[in_base:])} }};")
        names = [member.name for member in made.members if member.listed]
        self.random.shuffle(names)
        self.lists.append(f"PARTICLEBENCH_FIELDS({self.space}::{made.name}, {', '.join(names)});")
        return made

    def expression(self, kind, salt):
        """It reads a random field, and neither overflows nor leaves the range of its type."""
        path, _ = self.random.choice(self.particle.numbers(only_listed=True))
        if kind == "float":
            return f"pb::clamp(pb::to_float(p{path}), -999.0F, 999.0F) * 0.5F + {salt}"
        bits = f"(pb::to_uint(p{path}) * 3U + {salt}U)"
        if kind in ("Flag", "Step"):
            return f"pb::select(({bits} & 2U) != 0U, {kind}{{-{salt + 1}}}, {kind}{{{salt}}})"
        return f"({bits} & 2U) != 0U" if kind == "bool" else bits

    def kernel(self):
        lines = [f"p{path} = {self.expression(kind, salt)};"
                 for salt, (path, kind) in enumerate(self.particle.numbers(only_listed=True))
                 if self.random.random() < 0.7]
        parts = [(path, kind) for path, kind, listed in self.particle.walk()
                 if listed and isinstance(kind, Struct)]
        for path, kind in self.random.sample(parts, min(2, len(parts))):
            others = [f"p{other}" for other, same in parts if same is kind and other != path]
            other = self.random.choice(others or [f"std::remove_cvref_t<decltype(p{path})>{{}}"])
            lines.append(f"p{path} = pb::select({self.expression('bool', 1)}, {other}, p{path});")
        every = " + ".join(f"pb::to_uint(p{path})" for path, _ in self.particle.numbers(True))
        return [*lines, f"return pb::hash({every}) % 8U != 0U;"]

    def draw(self):
        lines = [f"v{path} = {self.expression(kind, salt)};"
                 for salt, (path, kind) in enumerate(self.vertex.numbers(only_listed=True))
                 if self.random.random() < 0.7]
        parts = {id(kind): path for path, kind, listed in self.particle.walk() if listed}
        return lines + [f"v{path} = p{parts[id(kind)]};" for path, kind, seen in self.vertex.walk()
                        if seen and isinstance(kind, Struct) and id(kind) in parts][:1]

    def source(self):
        def each_number(struct):
            # By value, since a number in a packed struct can have no reference.
            changes = " ".join(f"s{path} = change(s{path});" for path, _ in struct.numbers())
            return f"static void each_number({struct.name}& s, Change& change) {{ {changes} }}"

        return "\n".join([
            f"namespace {self.space} {{", "#pragma pack(push, 1)" * self.packed, *self.text,
            "#pragma pack(pop)" * self.packed, "}", *self.lists,
            f"namespace {self.space} {{", "struct Case {",
            f"using Particle = {self.particle.name};", f"using Vertex = {self.vertex.name};",
            each_number(self.particle), each_number(self.vertex),
            "auto operator()(auto& p) const {", *self.kernel(), "}",
            "void operator()([[maybe_unused]] const auto& p, [[maybe_unused]] auto& v) const {",
            *self.draw(), "}", "};", "}", ""])


def main(first, count, output):
    cases = [Case(seed) for seed in range(int(first), int(first) + int(count))]
    trials = "".join(f'  failures += try_case<{case.space}::Case>("{case.space}");\n'
                     for case in cases)
    Path(output).write_text("\n".join([
        '#include "generated/trial.hpp"', *(case.source() for case in cases),
        f"int main() {{\n  int failures = 0;\n{trials}  return failures;\n}}\n"]), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
