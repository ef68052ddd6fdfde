// Decides a case's status from its proof pass and the reference model's.
#pragma once

#include "plan/plan.hpp"
#include "protocol/job.hpp"

namespace particlebench::bench {

// Throws CaseEnded, as skipped, for an allocator that cannot serve what the pattern asks for.
void require_able(const Case& one, const Demand& demand, bool named_by_user);

// Fast-math changes the rounding, so there only the counts can be compared, and only roughly.
CaseEnded judge(const Case& one, const Report& proof, const Report& reference, bool fast_math);

}  // namespace particlebench::bench
