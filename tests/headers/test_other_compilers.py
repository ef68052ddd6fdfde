"""What can be checked of MSVC without it, and what keeps the timed loop fair in any compiler."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
INCLUDES = [f"-I{ROOT}/{part}/include" for part in ("strategies", "harness", "harness/measured")]
needs_gcc = pytest.mark.skipif(shutil.which("g++") is None, reason="needs GCC")


def output_of(command, text):
    result = subprocess.run([*command, "-std=c++20", *INCLUDES, "-xc++", "-"], input=text,
                            capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_only_one_header_speaks_gnu():
    # These are never compiled by MSVC.
    exempt = re.compile(r"(compiler|measuring|registers_builtin)\.hpp|os/(linux|posix)/")
    gnu = re.compile(r"gnu::|__attribute__|__builtin|\basm\b|#pragma GCC|__int128|\[\[no_unique")
    files = [path for part in ("strategies", "harness", "examples")
             for path in (ROOT / part).rglob("*.[ch]pp") if not exempt.search(path.as_posix())]
    assert len(files) > 100
    assert [path.name for path in files if gnu.search(path.read_text(encoding="utf-8"))] == []


def test_no_macro_needs_a_conforming_preprocessor():
    """MSVC's default one passes __VA_ARGS__ on as one argument, unless the call is rescanned."""
    text = "".join(path.read_text(encoding="utf-8")
                   for path in (ROOT / "strategies").rglob("*.hpp")).replace("\\\n", "")
    text = re.sub(r"//.*", "", text)
    named = {macro: len(re.findall(r"\w+", parameters))
             for macro, parameters in re.findall(r"#define (\w+)\((.*?)\)", text)}
    calls = re.findall(r"(PARTICLEBENCH_RESCAN_\()?(\w+)\(([^()]*)__VA_ARGS__", text)
    splitting = [(macro, rescanned) for rescanned, macro, before in calls
                 if named[macro] > before.count(",")]
    assert len(splitting) >= 8 and "__VA_OPT__" not in text
    assert [macro for macro, rescanned in splitting if not rescanned] == []


@needs_gcc
def test_a_list_of_any_length_gives_each_name_once():
    lists = [[f"field{i}" for i in range(count)] for count in range(1, 65)]
    text = "#include <particlebench/detail/fields/each_name.hpp>\n#define SAY(x, name) name\n"
    text += "".join(f"PARTICLEBENCH_EACH_(SAY, x, {', '.join(names)})\n" for names in lists)
    assert [line.split() for line in output_of(["g++", "-E", "-P"], text).splitlines()
            if line.strip()] == lists


@needs_gcc
def test_no_kernel_is_left_as_a_call_with_no_flattening_and_no_budget():
    text = """
    #include <particlebench/bench/basic_rules.hpp>
    #include <particlebench/containers/bitmap_pool.hpp>
    #include <particlebench/containers/free_list.hpp>
    #include <particlebench/containers/ring.hpp>
    #include <particlebench/containers/soa_simd.hpp>
    #include <particlebench/containers/swap_vector.hpp>
    namespace pb = particlebench;
    void play(std::span<pb::bench::BasicVertex> out, auto&... all) {
      const pb::bench::BasicRules<pb::Particle, pb::EulerKernel>::Draw draw;
      (all.update(pb::EulerKernel(1)), ...);
      (all.update_and_draw(pb::CollideKernel(1), draw, out), ...);
    }
    void use(pb::SwapVector<pb::Particle>& a, pb::FreeList<pb::Particle>& b,
             pb::Ring<pb::Particle>& c, pb::SoaSimd<pb::Particle>& d,
             pb::BitmapPool<pb::Particle>& e) {
      play({}, a, b, c, d, e);
    }"""

    def kernels_called(*flags):
        assembly = output_of(["g++", "-S", "-o-", "-O0", "-DPARTICLEBENCH_FLATTEN=", *flags], text)
        call_operator = r"_ZNK?13particlebench\w*?(\d+\w+?Kernel|4Draw|4StepI\w+?)E?cl"
        return set(re.findall(call_operator, assembly))

    assert kernels_called("-DPARTICLEBENCH_NO_FORCED_INLINE") and not kernels_called()


@needs_gcc
def test_the_monotonic_arena_is_reused_where_release_does_not_rewind(tmp_path):
    text = """
    #include <memory_resource>
    namespace std::pmr {
    struct as_microsofts : monotonic_buffer_resource {
      using monotonic_buffer_resource::monotonic_buffer_resource;
      void release() {}
    };
    }
    #define monotonic_buffer_resource as_microsofts
    #include <particlebench/bench/peer_allocators.hpp>
    int main() {
      particlebench::bench::Monotonic arena(64);
      const void* const first = arena.allocate(64, 8);
      arena.reset();
      return arena.allocate(64, 8) != first;
    }"""
    output_of(["g++", "-o", tmp_path / "arena"], text)
    assert subprocess.run([tmp_path / "arena"]).returncode == 0
