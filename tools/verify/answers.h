/* What the twin and a GPU answer to a case, and how a difference between them is shown. */
#ifndef VERIFY_ANSWERS_H
#define VERIFY_ANSWERS_H

#include "cli/message.h"
#include "verify/case.h"

/* Each writes `results` values for each row: floats as their bits, or integers. */
texsurf_status verify_ask_twin(const verify_case *test, uint32_t *values, texsurf_error *err);
texsurf_status verify_ask_gpu(texsurf_context *context, const verify_case *test, uint32_t *values,
                              texsurf_error *err);

/* Describe the case on standard output, then how the twin comes by the value at `index`. */
cli_status verify_explain(const verify_case *test, size_t index, uint32_t gpu, uint32_t twin);

/*
 * The recordings leave two small things about anisotropy open: the order in which some floats are
 * added, and when a nearest texel is rounded by the filter. Tells whether the case has one of them,
 * and no value is further off than they explain: a thousandth of the case's largest.
 */
bool verify_is_within_known_limit(const verify_case *test, const uint32_t *gpu,
                                  const uint32_t *twin);

#endif
