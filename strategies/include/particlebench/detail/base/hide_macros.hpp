// Every public header lies between this file and restore_macros.hpp, so that it builds after the
// macros of windows.h, Qt and leak trackers. It is meant to be included many times.
#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
// A missing file stops every compiler at once, where #error is followed by hundreds more.
#include "particlebench needs C++20: compile with -std=c++20, or /std:c++20"
#endif
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("new")
#pragma push_macro("slots")
#undef min
#undef max
#undef new
#undef slots
