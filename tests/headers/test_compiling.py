"""What a game's own compiler makes of the headers: errors, targets, and files linked together."""

import re

import pytest
from compiling import (ROOT, built, compiler, needs_avx2, only_linux, only_x86, output_of, run,
                       source)

pytestmark = only_linux


def update(kernel):
    return f"void f(pb::SoaSimd<Mine>& c) {{ c.update(pb::simd([](auto& p) {{ {kernel} }})); }}"


MISTAKES = {
    "unsupported field": (
        "struct Mine { float y; long long id; }; PARTICLEBENCH_FIELDS(Mine, y, id);"
        + update("return p.y > 0;"),
        "this field cannot be listed",
    ),
    "double": (
        "struct Mine { float y; double mass; }; PARTICLEBENCH_FIELDS(Mine, y, mass);"
        + update("return p.y > p.mass;"),
        "it is a double. Make it a float",
    ),
    "unlisted nested struct": (
        "struct V { float y; }; struct Mine { V pos; }; PARTICLEBENCH_FIELDS(Mine, pos);"
        + update("return p.pos.y > 0;"),
        "give its struct a PARTICLEBENCH_FIELDS line",
    ),
    "two names for one field": (
        "struct Mine { union { float x, r; }; }; PARTICLEBENCH_FIELDS(Mine, x, r);",
        "list only one member of a union",
    ),
    "no way to evict": (
        "#include <particlebench/containers/static_array.hpp>\n"
        "struct Mine { float y; }; pb::StaticArray<Mine> array(10);",
        "tell StaticArray which particle to replace",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_one_error_that_says_what_to_do(tmp_path, mistake):
    text, advice = MISTAKES[mistake]
    report = compiler("-fsyntax-only", source(tmp_path, "mistake.cpp", text)).stderr
    errors = [line for line in report.splitlines() if " error: " in line]
    assert len(errors) == 1 and advice in errors[0], report
    assert len(report) < 4000, report


def test_before_cpp20_there_is_one_error(tmp_path):
    report = compiler("-std=c++17", "-fsyntax-only", source(tmp_path, "old.cpp", "")).stderr
    assert report.count("error:") == 1 and "needs C++20" in report


def test_structs_as_engines_declare_them(tmp_path):
    report = output_of(tmp_path, "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                       ROOT / "tests/portable/engine_structs.cpp")
    assert ": right" in report


def test_braces_fill_bytes_from_packs_as_they_do_from_numbers(tmp_path):
    text = source(tmp_path, "bytes.cpp", """
    struct Tint { Tint() = default; Tint(unsigned char l, unsigned char h) : lo(h), hi(l) {}
                  unsigned char lo, hi; };
    struct Mine { float age; Tint tint; };
    PARTICLEBENCH_FIELDS(Tint, lo, hi);
    PARTICLEBENCH_FIELDS(Mine, age, tint);
    int main() {
      pb::SoaSimd<Mine> all;
      all.spawn({200, {}});
      const auto kernel = pb::simd([](auto& p) {
        return p.tint = {pb::to_int(p.age), pb::to_int(p.age * 2)}, true; });
      all.update(kernel);
      all.for_each([](Mine p) { std::printf("%d %d", p.tint.lo, p.tint.hi); });
    }""")
    assert output_of(tmp_path, "-Wno-narrowing", text) == "144 200"


@only_x86
@pytest.mark.parametrize(
    "flags, target",
    [("", "SSE2"), ("-msse4.1", "SSE4"), ("-mavx2", "AVX2"), ("-march=x86-64-v4", "AVX3")],
)
def test_the_target_follows_the_flags(tmp_path, flags, target):
    text = source(tmp_path, "name.cpp", "const char* name() { return pb::simd_target_name(); }")
    assert f'"on_{target}"' in compiler("-S", "-o", "-", text, *flags.split()).stdout


@needs_avx2
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_files_built_for_different_cpus_share_containers(tmp_path, level):
    step = """
    #include <particlebench/containers/soa_ordered.hpp>
    void NAME(pb::SoaSimd<pb::Particle>& a, pb::SoaOrdered<pb::Particle>& b) {
      for (float life = 0.5F; life < 100; ++life)
        a.spawn({.lifespan = life}), b.spawn({.lifespan = life});
      a.update(pb::EulerKernel(1));
      b.update(pb::EulerKernel(1));
    }"""
    main = """
    void wide(pb::SoaSimd<pb::Particle>&, pb::SoaOrdered<pb::Particle>&);
    int main() {
      pb::SoaSimd<pb::Particle> a;
      pb::SoaOrdered<pb::Particle> b;
      for (int frame = 0; frame < 60; ++frame) wide(a, b), plain(a, b);
      std::printf("%zu %zu", a.size(), b.size());
    }"""
    wide, plain = tmp_path / "wide.o", tmp_path / "plain.o"
    built("-c", level, "-march=x86-64-v3", "-DNAME=wide", source(tmp_path, "w.cpp", step),
          "-o", wide)
    built("-c", level, "-DNAME=plain", source(tmp_path, "p.cpp", step + main), "-o", plain)
    for order in ([wide, plain], [plain, wide]):
        assert output_of(tmp_path, *order) == "4950 4950"


@only_x86
def test_files_built_for_different_cpus_share_no_pass(tmp_path):
    """The linker keeps one function of each name, and might keep one that the CPU cannot run."""
    text = source(tmp_path, "step.cpp", """
    #include <particlebench/in_place.hpp>
    void step(pb::SoaSimd<pb::Particle>& a, std::span<pb::Particle> b) {
      a.update(pb::EulerKernel(1));
      (void)pb::update_in_place(b, pb::EulerKernel(1));
    }""")

    def functions_of_the_kernel(*flags):
        code = compiler("-S", "-o", "-", "-DPARTICLEBENCH_NO_FORCED_INLINE", text, *flags).stdout
        return set(re.findall(r"\.weak\s+(\w*(?:update_in|advance|sweep)\w*EulerKernel\w*)", code))

    plain = functions_of_the_kernel()
    assert len(plain) > 4 and not plain & functions_of_the_kernel("-mavx2")


OPAQUE = """
#include <particlebench/bench/value_hash.hpp>
struct Vec { Vec() = default; Vec(float a) : x(a) {} float x; };
struct Nested { Vec pos; const char* name; };
struct Pointer { const char* name; };
"""


@pytest.mark.parametrize("particle, value", [("Vec", "1"), ("Nested", "1"), ("Pointer", "nullptr")])
def test_the_proof_of_equal_work_is_never_empty(tmp_path, particle, value):
    text = source(tmp_path, "hash.cpp", OPAQUE + f"""int main() {{
      const pb::bench::ValueHash<{particle}> hash;
      return hash({{{value}}}) == hash({{}});
    }}""")
    result = compiler(text, "-o", tmp_path / "hash")
    result = result if result.returncode else run(tmp_path / "hash")
    assert result.returncode == 0 or (particle != "Nested"
                                      and "PARTICLEBENCH_FIELDS" in result.stderr)
