// PARTICLEBENCH_EACH_(M, x, a, b) is M(x, a) M(x, b), for up to 64 names. It counts them, since
// MSVC's default preprocessor has no __VA_OPT__, and takes whole rows of eight before the last 1
// to 8.
#pragma once

// clang-format off
#define PARTICLEBENCH_RESCAN_(text) text
#define PARTICLEBENCH_65TH_(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, \
  _16, _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, _33, _34, \
  _35, _36, _37, _38, _39, _40, _41, _42, _43, _44, _45, _46, _47, _48, _49, _50, _51, _52, _53, \
  _54, _55, _56, _57, _58, _59, _60, _61, _62, _63, _64, chosen, ...) chosen
#define PARTICLEBENCH_PASTE_(kind, count) PARTICLEBENCH_##kind##count##_
#define PARTICLEBENCH_STEP_(kind, count) PARTICLEBENCH_PASTE_(kind, count)
#define PARTICLEBENCH_COUNT_ROWS_(...) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_65TH_(__VA_ARGS__, \
  7, 7, 7, 7, 7, 7, 7, 7, 6, 6, 6, 6, 6, 6, 6, 6, 5, 5, 5, 5, 5, 5, 5, 5, 4, 4, 4, 4, 4, 4, 4, \
  4, 3, 3, 3, 3, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, \
  0, 0, 0))
#define PARTICLEBENCH_COUNT_LAST_(...) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_65TH_(__VA_ARGS__, \
  8, 7, 6, 5, 4, 3, 2, 1, 8, 7, 6, 5, 4, 3, 2, 1, 8, 7, 6, 5, 4, 3, 2, 1, 8, 7, 6, 5, 4, 3, 2, \
  1, 8, 7, 6, 5, 4, 3, 2, 1, 8, 7, 6, 5, 4, 3, 2, 1, 8, 7, 6, 5, 4, 3, 2, 1, 8, 7, 6, 5, 4, 3, \
  2, 1, 0))
#define PARTICLEBENCH_EACH_(M, x, ...) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_STEP_(ROWS_, \
  PARTICLEBENCH_COUNT_ROWS_(__VA_ARGS__))(M, x, PARTICLEBENCH_COUNT_LAST_(__VA_ARGS__), __VA_ARGS__))

#define PARTICLEBENCH_ROWS_0_(M, x, last, ...) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_STEP_(NAMES_, last)(M, x, __VA_ARGS__))
#define PARTICLEBENCH_ROWS_1_(M, x, last, a, b, c, d, e, f, g, h, ...) PARTICLEBENCH_NAMES_8_(M, x, a, b, c, d, e, f, g, h) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_ROWS_0_(M, x, last, __VA_ARGS__))
#define PARTICLEBENCH_ROWS_2_(M, x, last, a, b, c, d, e, f, g, h, ...) PARTICLEBENCH_NAMES_8_(M, x, a, b, c, d, e, f, g, h) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_ROWS_1_(M, x, last, __VA_ARGS__))
#define PARTICLEBENCH_ROWS_3_(M, x, last, a, b, c, d, e, f, g, h, ...) PARTICLEBENCH_NAMES_8_(M, x, a, b, c, d, e, f, g, h) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_ROWS_2_(M, x, last, __VA_ARGS__))
#define PARTICLEBENCH_ROWS_4_(M, x, last, a, b, c, d, e, f, g, h, ...) PARTICLEBENCH_NAMES_8_(M, x, a, b, c, d, e, f, g, h) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_ROWS_3_(M, x, last, __VA_ARGS__))
#define PARTICLEBENCH_ROWS_5_(M, x, last, a, b, c, d, e, f, g, h, ...) PARTICLEBENCH_NAMES_8_(M, x, a, b, c, d, e, f, g, h) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_ROWS_4_(M, x, last, __VA_ARGS__))
#define PARTICLEBENCH_ROWS_6_(M, x, last, a, b, c, d, e, f, g, h, ...) PARTICLEBENCH_NAMES_8_(M, x, a, b, c, d, e, f, g, h) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_ROWS_5_(M, x, last, __VA_ARGS__))
#define PARTICLEBENCH_ROWS_7_(M, x, last, a, b, c, d, e, f, g, h, ...) PARTICLEBENCH_NAMES_8_(M, x, a, b, c, d, e, f, g, h) PARTICLEBENCH_RESCAN_(PARTICLEBENCH_ROWS_6_(M, x, last, __VA_ARGS__))
#define PARTICLEBENCH_NAMES_1_(M, x, a) M(x, a)
#define PARTICLEBENCH_NAMES_2_(M, x, a, b) M(x, a) M(x, b)
#define PARTICLEBENCH_NAMES_3_(M, x, a, b, c) M(x, a) M(x, b) M(x, c)
#define PARTICLEBENCH_NAMES_4_(M, x, a, b, c, d) M(x, a) M(x, b) M(x, c) M(x, d)
#define PARTICLEBENCH_NAMES_5_(M, x, a, b, c, d, e) M(x, a) M(x, b) M(x, c) M(x, d) M(x, e)
#define PARTICLEBENCH_NAMES_6_(M, x, a, b, c, d, e, f) M(x, a) M(x, b) M(x, c) M(x, d) M(x, e) M(x, f)
#define PARTICLEBENCH_NAMES_7_(M, x, a, b, c, d, e, f, g) M(x, a) M(x, b) M(x, c) M(x, d) M(x, e) M(x, f) M(x, g)
#define PARTICLEBENCH_NAMES_8_(M, x, a, b, c, d, e, f, g, h) M(x, a) M(x, b) M(x, c) M(x, d) M(x, e) M(x, f) M(x, g) M(x, h)
// clang-format on
